"""The few kinds of chart that the paper draws. Each returns None if it has nothing to show."""

import json
import math
from collections.abc import Mapping, Sequence
from typing import Any, Literal

import altair as alt
import pandas as pd

from cipherbench.catalog.digits import time_unit
from cipherbench.report import labels, numbers, theme
from cipherbench.report.text import printable, shortened

Chart = alt.Chart | alt.LayerChart | alt.FacetChart | alt.HConcatChart | alt.VConcatChart
Chart |= alt.ConcatChart
Quantity = Literal["time", "throughput"]
MOST_SERIES, MOST_PANELS, MOST_ROWS = 12, 12, 40
LONGEST_LABEL = 60
ROW_HEIGHT, LETTER_WIDTH = 13, 5.4


def measured(cells: pd.DataFrame, quantity: Quantity) -> tuple[pd.DataFrame, str]:
    """Rows of `summary` with the columns `value`, `low` and `high`, and the title of their axis."""
    if quantity == "throughput":
        columns, title, scale = ["mb_per_s", "mb_per_s_lo", "mb_per_s_hi"], "Throughput (MB/s)", 1.0
    else:
        unit, scale = time_unit(cells["time_ns"].median())
        columns, title = ["time_ns", "time_lo_ns", "time_hi_ns"], f"Time ({unit})"
    value, low, high = (cells[name] / scale for name in columns)
    return cells.assign(value=value, low=low, high=high)[value > 0], title


def against_size(
    frame: pd.DataFrame,
    title: str,
    series: Sequence[str] | None = None,
    panels: Sequence[str] | None = None,
    *,
    log: bool = True,
    height: int = 150,
) -> Chart | None:
    """`value`, `low` and `high` against `bytes`: a line a series, in small multiples.

    By default the first factor that varies makes the series, and the others the panels.
    """
    frame = frame[(frame["bytes"] > 0) & (frame["value"] > (0 if log else -math.inf))]
    if frame.empty:
        return None
    if series is None:
        series = labels.varying(frame, ["input", *(panels or ())])[: None if panels else 1]
    if panels is None:
        panels = labels.varying(frame, ["input", *series])
    data, colour = _arranged(frame.assign(x=frame["bytes"]), series or ["label"], panels, log)
    count = data["panel"].nunique()
    columns = count if count <= 3 else 2 if count == 4 else 3 if count in (5, 6, 9) else 4
    width = min(380, (theme.WIDTH - 55) // columns - 14)
    shape, x = colour.pop("shape"), _size_axis(sorted(set(data["x"])), width)
    base = alt.Chart().encode(x=x, y=_axis(alt.Y, data, title, log), **colour)
    layers = [base.mark_line(), *_marks(base, "y", shape)]
    height = height if count <= columns else min(height, 115)
    return faceted(alt.layer(*layers, data=data, width=width, height=height), data, columns)


def dots(
    frame: pd.DataFrame,
    title: str,
    rows: Sequence[str] | None = None,
    series: Sequence[str] = (),
    panels: Sequence[str] = (),
    *,
    log: bool = True,
    marks: Sequence[float] = (),
    colours: Mapping[str, str] | None = None,
    width: int = theme.WIDTH,
) -> Chart | None:
    """`value`, and `low` and `high` if there, a row a thing, with a dashed line at each mark.

    By default a row is named by every factor that varies and makes neither series nor panels.
    """
    frame = frame[frame["value"].between(0 if log else -math.inf, math.inf, inclusive="neither")]
    if frame.empty:
        return None
    if rows is None:
        rows = labels.varying(frame, [*series, *panels]) or ["label"]
    frame = frame.assign(y=short_labels(labels.named(frame, rows, "default")))
    frame = _first(frame, "y", MOST_ROWS)
    data, colour = _arranged(frame, series, panels, log, colours)
    order, count = list(data["y"].unique()), data["panel"].nunique()
    columns = min(count, 2 if count == 4 else 3)
    room = width - 25 - LETTER_WIDTH * max(map(len, order))
    abreast = int(data.groupby(["panel", "y"])["series"].nunique().max())
    if dodged := 1 < abreast <= 4:
        colour["yOffset"] = alt.YOffset("series:N", sort=list(data["series"].unique()))
    shape = colour.pop("shape")
    base = alt.Chart().encode(
        x=_axis(alt.X, data, title, log, marks),
        y=alt.Y("y:N", sort=order, title=None, axis=alt.Axis(grid=True, ticks=False)),
        **colour,
    )
    guides = [
        alt.Chart().mark_rule(strokeDash=[3, 3], color="#555555").encode(x=alt.datum(mark))
        for mark in marks
    ]
    layered = alt.layer(
        *_marks(base, "x", shape),
        *(guide.transform_aggregate(rows="count()") for guide in guides),
        data=data,
        width=min(380, int(room / columns) - 14),
        height=len(order) * (ROW_HEIGHT + 2 * abreast * dodged),
    )
    return faceted(layered, data, columns)


def by_size(cells: pd.DataFrame) -> bool:
    """Whether the inputs can be told apart along an axis of sizes."""
    sizes = cells.drop_duplicates("input")["bytes"]
    return sizes.is_unique and bool((sizes > 0).sum() > 1)


def timing(cells: pd.DataFrame, quantity: Quantity) -> Chart | None:
    """Rows of `summary` as lines if their inputs differ in size alone, and as dots if not."""
    frame, title = measured(cells, quantity)
    if by_size(frame):
        return against_size(frame, title)
    panels = [factor for factor in labels.varying(frame) if factor == "operation"]
    several = len(labels.varying(frame, panels)) > 1
    return dots(frame, title, None, labels.varying(frame, panels)[:1] if several else (), panels)


def ratios(compared: pd.DataFrame, rows: Sequence[str], panels: Sequence[str] = ()) -> Chart | None:
    """Rows of `comparisons`, coloured by verdict, with the margin dashed."""
    if compared.empty:
        return None
    band = 1 + compared["margin"].iloc[0]
    frame = compared.rename(columns={"ratio": "value", "ratio_lo": "low", "ratio_hi": "high"})
    marks, colours = (1 / band, band), theme.COMPARED
    return dots(frame, "Ratio of times", rows, ["verdict"], panels, marks=marks, colours=colours)


def keyed(field: str, colours: Mapping[str, str], columns: int = 0) -> dict[str, Any]:
    """Colour and shape together, so that a print in grey loses nothing."""
    names = list(colours)
    longest = max(map(len, names))
    fit = max(1, int((theme.WIDTH - 70) / (longest * LETTER_WIDTH + 28)))
    legend = alt.Legend(title=None, columns=columns or fit) if longest else None
    shapes = [theme.SHAPES[place % len(theme.SHAPES)] for place in range(len(names))]
    hues = alt.Scale(domain=names, range=list(colours.values()))
    return {
        "color": alt.Color(f"{field}:N", scale=hues, legend=legend),
        "shape": alt.Shape(
            f"{field}:N", scale=alt.Scale(domain=names, range=shapes), legend=legend
        ),
    }


def log_axis(low: float, high: float) -> alt.Axis:
    """About five round values, however many decades there are."""
    decades = math.log10(high / low)
    if decades < 0.8:
        return alt.Axis(format=",~r", tickCount=4, labelOverlap=True, labelFlush=False)
    steps = (1, 2, 5) if decades < 1.7 else (1, 3) if decades < 2.6 else (1,)
    powers = range(math.floor(math.log10(low)), math.ceil(math.log10(high)) + 1)
    values = [s * 10.0**p for p in powers if p % math.ceil(decades / 6) == 0 for s in steps]
    return alt.Axis(
        values=[value for value in values if low <= value <= high],
        format=",~r" if high < 1e7 and low > 1e-5 else "~e",
        labelOverlap=True,
        labelSeparation=4,
        labelFlush=False,
    )


def _arranged(
    frame: pd.DataFrame,
    series: Sequence[str],
    panels: Sequence[str],
    log: bool,
    colours: Mapping[str, str] | None = None,
) -> tuple[pd.DataFrame, dict[str, Any]]:
    """The columns that are drawn, and the encoding of the series."""
    frame = frame.assign(
        series=short_labels(labels.named(frame, series, "default" if series else "")),
        panel=short_labels(labels.named(frame, panels, "default" if panels else "")),
        low=frame.get("low", frame["value"]),
        high=frame.get("high", frame["value"]),
    )
    frame = _first(_first(frame, "series", MOST_SERIES), "panel", MOST_PANELS)
    if log:
        # Beyond the frame, but still somewhere on a logarithmic axis.
        least, most = frame["value"].min() / 100, frame["value"].max() * 100
        frame = frame.assign(low=frame["low"].clip(least), high=frame["high"].clip(upper=most))
    each = frame.drop_duplicates("series")
    if colours is None:
        about = [*(("mode", "cipher") if "label" in series else ()), *series]
        factor = next((f for f in about if f in each and each[f].is_unique), "series")
        hues = theme.colours(factor, list(each[factor]))
        colours = dict(zip(each["series"], hues, strict=True))
    drawn = [name for name in ("x", "y", "value", "low", "high") if name in frame]
    # Rounded, so that no last digit of another machine's arithmetic reaches the drawing.
    exact = {name: frame[name].map(lambda v: float(f"{v:.5g}")) for name in drawn[-3:]}
    return frame[[*drawn, "series", "panel"]].assign(**exact), keyed("series", colours)


def short_labels(names: "pd.Series[str]", most: int = LONGEST_LABEL) -> "pd.Series[str]":
    short = {name: shortened(printable(name), most) for name in names.unique()}
    if len(set(short.values())) < len(short):
        short = {name: f"{cut} ({n})" for n, (name, cut) in enumerate(short.items(), 1)}
    return names.map(short)


def _first(frame: pd.DataFrame, column: str, most: int) -> pd.DataFrame:
    kept = frame[frame[column].isin(frame[column].unique()[:most])]
    kept.attrs["cut"] = frame.attrs.get("cut") or len(kept) < len(frame)
    return kept


def _marks(base: alt.Chart, along: str, shape: alt.Shape) -> list[alt.Chart]:
    ends: dict[str, Any] = {along: "low:Q", f"{along}2": "high:Q"}
    return [
        base.mark_point().encode(shape=shape),
        base.mark_rule(strokeWidth=1, clip=True).encode(**ends),
    ]


def _axis(
    channel: Any, data: pd.DataFrame, title: str, log: bool, marks: Sequence[float] = ()
) -> Any:
    if not log:
        scale = alt.Scale(zero=not any(marks), padding=6, nice=False)
        return channel("value:Q", title=title, scale=scale, axis=alt.Axis(tickCount=5))
    # Few rounds can give an interval of many decades. It runs off the frame, or it would
    # flatten all the rest.
    ends = pd.concat([data["value"], data["low"], data["high"]])
    ends = ends.clip(data["value"].min() / 3, data["value"].max() * 3)
    ends = pd.Series([ends.min(), ends.max(), *marks])
    slack = max(1.02, (ends.max() / ends.min()) ** 0.04)
    low, high = float(f"{ends.min() / slack:.4g}"), float(f"{ends.max() * slack:.4g}")
    scale = alt.Scale(type="log", domain=[low, high], nice=False)
    return channel("value:Q", title=title, scale=scale, axis=log_axis(low, high))


def _size_axis(sizes: list[int], width: int) -> alt.X:
    """Ticks at the sizes that were measured, as many as have room."""
    gap = math.log(sizes[-1] / sizes[0]) * 40 / (width - 24)
    ticks = sizes[-1:]
    for size in reversed(sizes[:-1]):
        if math.log(ticks[-1] / size) >= gap:
            ticks.append(size)
    names = json.dumps({str(tick): numbers.size(tick) for tick in ticks}, ensure_ascii=False)
    axis = alt.Axis(values=ticks, labelExpr=f"{names}[datum.value]", labelFlush=False)
    scale = alt.Scale(type="log", nice=False, padding=14)
    return alt.X("x:Q", title="Message size", scale=scale, axis=axis)


def faceted(layered: Any, data: pd.DataFrame, columns: int) -> Chart:
    chart: Chart = layered
    if (names := list(data["panel"].unique())) != [""]:
        header = alt.Header(labelLimit=layered.width + 10)
        panel = alt.Facet("panel:N", sort=names, title=None, header=header)
        chart = layered.facet(panel, columns=columns)
    return chart.properties(usermeta={"cut": bool(data.attrs.get("cut"))})
