"""AES, 3DES and SaltedCipher on small messages."""

import pandas as pd

from cipherbench.report import charts
from cipherbench.report.document import Exhibit, Section
from cipherbench.report.numbers import size
from cipherbench.report.replications import frame
from cipherbench.report.replications.published import Published
from cipherbench.report.text import Markdown

MIB = 1 << 20


def write(section: Section) -> Markdown:
    paper = Published.of(section.study.name)
    cells = frame.cells(section, "ciphers", "SaltedCipher", "full-block CFB")
    ranked_size = paper.quantity("rank")["bytes"].max()
    ranked = cells[cells["bytes"] == ranked_size]
    table = _standings(paper, ranked)
    caption = (
        f"Times at {size(ranked_size)}, in order of their sum. Throughput is the size over that "
        "sum, as the paper defines it. tables/summary.csv has the intervals."
    )
    return frame.fill(
        section,
        paper,
        speed=frame.speed_figure(section, "speed", cells, "of each cipher and mode"),
        ranked_size=ranked_size,
        at_one_size=_one_size_figure(section, ranked),
        order=table["Algorithm"].tolist(),
        standings=section.table("ranks", table, caption),
        gains=frame.hardware_gain(section).sort_values("bytes", kind="stable"),
        **observations(paper),
    )


def observations(paper: Published) -> dict[str, float]:
    times = paper.speeds.pivot_table("least", "algorithm", "operation")
    stated = paper.quantity("mean_throughput").set_index("algorithm")["low"]
    means = (1e9 / MIB / times).mean(axis=1)
    return {
        "printed_rate": stated[paper.reference],
        "formula_rate": 1000 / times.loc[paper.reference].sum(),
        "mean_rate_error": (means / stated - 1).abs().max(),
    }


def _standings(paper: Published, cells: pd.DataFrame) -> pd.DataFrame:
    both = frame.summed(cells).sort_values("time_ns", kind="stable")
    theirs = paper.quantity("rank").set_index("algorithm")["low"]
    return pd.DataFrame(
        {
            "Algorithm": both["label"],
            "Encrypt (µs)": (both["time_ns"] - both["time_ns_back"]) / 1000,
            "Decrypt (µs)": both["time_ns_back"] / 1000,
            "Sum (µs)": both["time_ns"] / 1000,
            "Throughput (MB/s)": both["bytes"] / both["time_ns"] * 1000,
            "Rank in the paper": both["algorithm"].map(theirs).astype("Int64"),
        }
    )


def _one_size_figure(section: Section, cells: pd.DataFrame) -> Exhibit:
    drawn = [
        charts.dots(*charts.measured(cells, quantity), ["label"], ["operation"], width=310)
        for quantity in frame.QUANTITIES
    ]
    caption = f"Time and throughput at {size(cells['bytes'].max())}, with 95% intervals."
    return section.figure("one-size", frame.joined(drawn, abreast=True), caption)
