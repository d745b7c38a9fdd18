"""The charts of claims."""

import math
import textwrap
from typing import Any

import altair as alt
import pandas as pd

from cipherbench.report import charts, theme
from cipherbench.report.text import printable, shortened

MOST_PARTS_DRAWN = 60


def parts_over_bands(parts: pd.DataFrame) -> charts.Chart:
    bounds = pd.concat([parts["bound_lo"], parts["bound_hi"]])
    ends = pd.concat([parts["estimate"], bounds[bounds.between(0, math.inf, "neither")]])
    low, high = round(ends.min() / 1.6, 6) or 1e-6, round(ends.max() * 1.6, 6)
    rows = []
    for claim, own in parts.groupby("claim", sort=False):
        own = own.iloc[:: math.ceil(len(own) / MOST_PARTS_DRAWN)]
        places = [(place + 0.5) / len(own) for place in range(len(own))]
        figures = own[["estimate", "estimate_lo", "estimate_hi", "bound_lo", "bound_hi"]]
        rows.append(
            figures.clip(low, high)
            .round(6)
            .assign(claim=shortened(printable(claim), 40), outcome=own["outcome"], place=places)
            .assign(
                start=lambda f: f["place"] - 0.5 / len(f), end=lambda f: f["start"] + 1 / len(f)
            )
        )
    data = pd.concat(rows)
    # Parts with the same bounds share one band, or the seams between them would show.
    alike = data.groupby(["claim", "bound_lo", "bound_hi"], as_index=False, sort=False)
    bands = alike.agg(start=("start", "min"), end=("end", "max"))
    scale = alt.Scale(type="log", domain=[low, high], nice=False)
    x = alt.X("estimate:Q", scale=scale, axis=charts.log_axis(low, high), title="Ratio of times")
    y = alt.Y("claim:N", sort=list(data["claim"].unique()), title=None, axis=alt.Axis(ticks=False))
    within = alt.YOffset("place:Q", scale=alt.Scale(domain=[0, 1]))
    key = charts.keyed("outcome", theme.OUTCOMES)
    marks = alt.Chart(data).encode(y=y, yOffset=within, color=key["color"])
    shaded = alt.Chart(bands).mark_bar(color="#d3e7f5", opacity=0.7)
    return alt.LayerChart(
        layer=[
            shaded.encode(x="bound_lo:Q", x2="bound_hi:Q", y=y),
            marks.mark_rule(strokeWidth=0.7).encode(x="estimate_lo:Q", x2="estimate_hi:Q"),
            marks.mark_point(size=14).encode(x=x, shape=key["shape"]),
        ],
        width=430,
        height=min(22, 700 // len(rows)) * len(rows),
    )


def verdict_list(claims: pd.DataFrame) -> charts.Chart:
    """A list in two columns, with a study's claims kept together under its name.

    A column `reference_verdict` adds a small second mark.
    """
    beside = "reference_verdict" in claims
    claims = claims if beside else claims.assign(reference_verdict="")
    two = claims["study"].nunique() > 1 and len(claims) > 12
    lines: list[tuple[int, float, str, str | None, str]] = []
    column, line, placed = 0, 0.0, 0
    for study, own in claims.groupby("study", sort=False):
        if two and not column and placed and placed + len(own) / 2 > len(claims) / 2:
            column, line = 1, 0.0
        lines.append((column, line, shortened(printable(study), 50), None, ""))
        line += 1.15
        for statement, *verdicts in own[["statement", "verdict", "reference_verdict"]].to_numpy():
            wrapped = textwrap.wrap(
                printable(statement), 58 if two else 105, max_lines=3, placeholder="…"
            )
            for place, words in enumerate(wrapped):
                ours, theirs = ("", "") if place else verdicts
                lines.append((column, line, words, ours, theirs))
                line += 0.9
            line += 0.2
        line, placed = line + 0.5, placed + len(own)
    data = pd.DataFrame(lines, columns=["column", "line", "words", "verdict", "reference"])
    data = data.assign(x=data["column"] * 310 + 6, y=(data["line"] * 13 + 6).round(1))
    at: dict[str, Any] = {"x": alt.X("x:Q", scale=None), "y": alt.Y("y:Q", scale=None)}
    headings, judged = data["verdict"].isna(), data["verdict"].isin(theme.VERDICTS)
    theirs = data[data["reference"].isin(theme.VERDICTS)]
    small = theirs.assign(verdict=theirs["reference"], x=theirs["x"] + 11)
    marks = pd.concat([data[judged].assign(area=70), small.assign(area=24)])
    indent = 19 if beside else 10
    marks = marks[["x", "y", "verdict", "area"]]
    return alt.LayerChart(
        layer=[
            alt.Chart(data[headings])
            .encode(**at)
            .mark_text(
                align="left", dx=-5, fontWeight="bold", color="black", text=alt.expr("datum.words")
            ),
            alt.Chart(data[~headings])
            .encode(**at)
            .mark_text(align="left", dx=indent, color="black", text=alt.expr("datum.words")),
            alt.Chart(marks)
            .encode(**at)
            .mark_point()
            .encode(size=alt.Size("area:Q", scale=None), **charts.keyed("verdict", theme.VERDICTS)),
        ],
        width=theme.WIDTH - 10,
        height=int(data["y"].max()) + 8,
        view=alt.ViewBackground(stroke=None),
    )
