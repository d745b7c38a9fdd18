"""The study `libraries`: the same algorithms on every backend."""

import pandas as pd

from cipherbench.report import charts, labels, timing
from cipherbench.report.document import Exhibit, Section
from cipherbench.report.numbers import size
from cipherbench.report.text import Markdown

SET_APART = ("hardware", "empty call")
"""The groups that are no part of the comparison of algorithms and libraries."""


def write(section: Section) -> Markdown:
    cells, common = _encrypting(section), _common(section)
    deployed = cells[cells["cell"].isin(section.cells("deployed")["cell"])]
    return section.fill(
        "libraries",
        cells=cells,
        at=common["bytes"].max(),
        matrix=_matrix(section, common),
        fastest=common.nlargest(1, "mb_per_s").iloc[0],
        spread=spread(section),
        curves=[_curves(section, deployed, name) for name in ("steady", "one-shot")],
        set_up=_set_up(deployed),
        fits=_fits(section, deployed),
        **_hardware(section),
        **_empty_call(section),
    )


def _encrypting(section: Section) -> pd.DataFrame:
    groups = [group.name for group in section.study.groups if group.name not in SET_APART]
    cells = pd.concat(map(section.cells, groups)).drop_duplicates("cell")
    return cells[cells["operation"] == "encrypt"]


def _common(section: Section) -> pd.DataFrame:
    """At the largest size that every algorithm has, since the slow ones stop early."""
    steady = _encrypting(section).query("timing == 'steady'")
    largest: int = steady.groupby("label")["bytes"].max().min()
    return steady[steady["bytes"] == largest]


def _matrix(section: Section, cells: pd.DataFrame) -> Exhibit:
    rows = timing.marked(cells, [f for f in labels.FACTORS if f != "label"])
    frame = cells.assign(row=rows).pivot_table("mb_per_s", "row", "backend", sort=False)
    frame = frame.loc[frame.max(axis=1).sort_values(ascending=False, kind="stable").index]
    caption = f"Throughput in MB/s{timing.about(cells)}. A dash: the library lacks the algorithm."
    frame = frame.reset_index(names="Algorithm")
    return section.table("throughput", frame, caption + timing.footnote(cells), "summary")


def spread(section: Section) -> dict[str, object]:
    """How far apart the libraries are on one algorithm, and the algorithms in one library."""
    cells = _common(section)

    def widths(factor: str) -> "pd.Series[float]":
        times = cells.groupby(factor)["time_ns"]
        return (times.max() / times.min())[times.size() > 1]

    libraries = widths("label")
    widest = cells[cells["label"] == libraries.idxmax()].sort_values("time_ns", kind="stable")
    return {
        "libraries": libraries.median(),
        "algorithms": widths("backend").median(),
        "widest": libraries.max(),
        "best": widest.iloc[0],
        "worst": widest.iloc[-1],
    }


def _curves(section: Section, cells: pd.DataFrame, name: str) -> Exhibit:
    cells = cells[cells["timing"] == name]
    frame, title = charts.measured(cells, "throughput")
    chart = (
        charts.against_size(frame, title, ["backend"], ["label"])
        if charts.by_size(frame)
        else charts.dots(frame, title, ["label"], ["backend"])
    )
    caption = f"Throughput of the deployed algorithms{timing.about(cells)}, with 95% intervals."
    return section.figure(name, chart, caption)


def _set_up(cells: pd.DataFrame) -> dict[str, object]:
    """What a new key for each message costs, at the smallest size."""
    cells = cells[cells["bytes"] == cells["bytes"].min()]
    times = cells.pivot_table("time_ns", ["backend", "label"], "timing")
    return {"at": size(cells["bytes"].min()), "ratios": times["one-shot"] / times["steady"]}


def _fits(section: Section, deployed: pd.DataFrame) -> Exhibit:
    fitted = section.rows("fits")
    first = (fitted["label"] == deployed["label"].iloc[0]) & (fitted["operation"] == "encrypt")
    return timing.fits(section, "fits", fitted[first])


def _hardware(section: Section) -> dict[str, object]:
    compared = section.rows("comparisons")
    rows = timing.pairs(section, compared[compared["factor"] == "hardware_aes"])
    chart = charts.ratios(rows, ["backend"], ["label"])
    caption = (
        "Time with hardware AES switched off over time with it on, with 95% intervals. Dashed "
        "lines mark the margin."
    )
    return {
        "hardware": section.figure("hardware-aes", chart, caption),
        "switched": list(rows.groupby("label", sort=False)["ratio"]) if len(rows) else [],
    }


def _empty_call(section: Section) -> dict[str, object]:
    cells = section.cells("empty call")
    frame = cells.assign(value=cells["time_ns"], low=cells["time_lo_ns"], high=cells["time_hi_ns"])
    chart = charts.dots(frame, "Time (ns)", ["backend"], ["timing"])
    caption = "What the timing loop costs for a call that does nothing, with 95% intervals."
    return {"empty": section.figure("empty-call", chart, caption), "idle": cells["time_ns"]}
