"""The experiments' own kinds of figure: ciphertexts as pictures, and distributions."""

import base64
import io

import altair as alt
import pandas as pd
from PIL import Image

from cipherbench.report import charts, labels, theme

COLUMNS = 5


def gallery(rows: pd.DataFrame) -> charts.Chart:
    """From `leakage_pictures`."""
    rows, cut = _panels(rows)
    rows = rows.drop_duplicates("panel")
    sizes = [Image.open(io.BytesIO(png)).size for png in rows["png"]]
    side, step = 116, theme.WIDTH // COLUMNS - 2
    height = round(side * min(1, max(tall / wide for wide, tall in sizes)))
    data = pd.DataFrame(
        {
            "url": [f"data:image/png;base64,{base64.b64encode(p).decode()}" for p in rows["png"]],
            "panel": list(rows["panel"]),
            "x": [place % COLUMNS * step + side / 2 for place in range(len(rows))],
            "y": [place // COLUMNS * (height + 22) + 14 for place in range(len(rows))],
        }
    )
    base = alt.Chart().encode(x=alt.X("x:Q", scale=None), y=alt.Y("y:Q", scale=None))
    return alt.LayerChart(
        data=data,
        layer=[
            base.mark_image(width=side, height=height, baseline="top", smooth=False).encode(
                url="url:N"
            ),
            base.mark_text(dy=-8, limit=side, color="black").encode(text="panel:N"),
        ],
        width=min(COLUMNS, len(data)) * step,
        height=int(data["y"].max()) + height,
        view=alt.ViewBackground(stroke=None),
        usermeta={"cut": cut},
    )


def distribution(rows: pd.DataFrame) -> charts.Chart:
    """From `avalanche_distribution`."""
    rows, cut = _panels(rows[["label", "backend", "flipped", "percent", "observed", "expected"]])
    trials = rows.groupby(["panel", "flipped"])["observed"].transform("sum") / 100
    data = rows.assign(
        observed=(rows["observed"] / trials).round(4),
        expected=(rows["expected"] / trials).round(4),
        flipped=rows["flipped"] + " bit",
    )[(rows["observed"] > 0) | (rows["expected"] > 0.05)]
    x = alt.X("percent:Q", title="Bits changed (%)", scale=alt.Scale(zero=False))
    key = charts.keyed("flipped", {"plaintext bit": theme.BLUE, "key bit": theme.VERMILION})
    # The two sets of marks coincide for a sound cipher, so the one behind is larger.
    areas = alt.Scale(domain=["plaintext bit", "key bit"], range=[30, 7])
    key["size"] = alt.Size("flipped:N", scale=areas, legend=None)
    base = alt.Chart().encode(x=x)
    layers = [
        base.mark_line(color="black", strokeWidth=0.8).encode(y="expected:Q", detail="flipped:N"),
        base.mark_point().encode(y=alt.Y("observed:Q", title="Trials (%)"), **key),
    ]
    return _small_multiples(layers, data, cut)


def histograms(rows: pd.DataFrame) -> charts.Chart:
    """From `image_histograms`."""
    rows, cut = _panels(rows)
    data = rows.groupby(["panel", "value"], as_index=False, sort=False)[["count", "ideal"]].sum()
    data["share"] = (data["count"] / data["ideal"]).round(4)
    x = alt.X("value:Q", title="Pixel value", scale=alt.Scale(domain=[0, 255], nice=False))
    layers = [
        alt.Chart().mark_area().encode(x=x, y=alt.Y("share:Q", title="Count / flat count")),
        alt.Chart().mark_line(color="black", strokeDash=[3, 3]).encode(x=x, y=alt.datum(1)),
    ]
    return _small_multiples(layers, data[["panel", "value", "share"]], cut)


def _panels(rows: pd.DataFrame) -> tuple[pd.DataFrame, bool]:
    """The rows of as many panels as fit, and whether some were left out."""
    names = labels.distinct(rows, labels.FOLLOWING)
    kept = names.isin(names.unique()[: charts.MOST_PANELS])
    return rows.assign(panel=charts.short_labels(names, 28))[kept], not kept.all()


def _small_multiples(layers: list[alt.Chart], data: pd.DataFrame, cut: bool) -> charts.Chart:
    columns = min(COLUMNS, data["panel"].nunique())
    width = min(260, (theme.WIDTH - 50) // columns - 14)
    data.attrs["cut"] = cut
    return charts.faceted(alt.layer(*layers, data=data, width=width, height=100), data, columns)
