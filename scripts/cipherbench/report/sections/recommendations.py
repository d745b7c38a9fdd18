"""The fastest safe choice for each common use, as `cipherbench recommend` finds it."""

from dataclasses import replace

import pandas as pd

from cipherbench.advice.allowed import PURPOSES
from cipherbench.advice.choice import SERIES, Need, recommend
from cipherbench.catalog.ciphers import CIPHERS
from cipherbench.report.document import Paper
from cipherbench.report.numbers import interval, size
from cipherbench.report.text import Markdown, listing

USES = {
    "records under one key": Need(16 << 10, "network"),
    "packets under one key": Need(1 << 10, "network"),
    "a message with its own key": Need(16 << 10, "message"),
    "a file with its own key": Need(1 << 20, "file"),
    "nonces that may repeat": Need(16 << 10, "nonces-may-repeat"),
    "disk sectors": Need(4 << 10, "disk"),
    "records, hardware AES off": Need(16 << 10, "network", hardware_aes=False),
}
"""The first that a run has measured is its headline."""
SURVEY = "libraries"
MOST_TIES = 3
SHORT_BLOCKS = [name for name, cipher in CIPHERS.items() if cipher.block_bytes == 8]


def choices(paper: Paper) -> dict[str, pd.DataFrame]:
    """By use, fastest first. A use that the run has not measured is left out."""
    cells, found = _cells(paper), {}
    sizes = cells.groupby(SERIES)["bytes"]
    least, most = sizes.transform("min"), sizes.transform("max")
    for use, need in USES.items():
        exact = replace(need, timing=PURPOSES[need.purpose].timing, operation="encrypt")
        ranked = recommend(cells[(least <= need.size) & (most >= need.size)], exact, ()).choices
        if len(ranked):
            rates = 1000 * need.size / ranked[["time_ns", "time_hi_ns", "time_lo_ns"]]
            rates.columns = pd.Index(["mb_per_s", "mb_per_s_lo", "mb_per_s_hi"])
            found[use] = ranked.join(rates).assign(use=use, bytes=need.size, timing=exact.timing)
    return found


def write(paper: Paper, found: dict[str, pd.DataFrame]) -> Markdown:
    rows = []
    for use, ranked in found.items():
        best, ties = ranked.iloc[0], ranked[ranked["tied"]].iloc[1:]
        rows.append(
            {
                "Use": use,
                "Size": size(best["bytes"]) + "*" * (best["basis"] != "measured"),
                "Shortest time": f"{best['label']} in {best['backend']}",
                "MB/s": interval(best["mb_per_s"], best["mb_per_s_lo"], best["mb_per_s_hi"]),
                "Not shown to be slower": listing(
                    ties["label"] + " in " + ties["backend"], MOST_TIES
                ),
                "Choices": len(ranked),
            }
        )
    caption = "The fastest safe choices for encrypting, with 95% intervals."
    if any("*" in row["Size"] for row in rows):
        caption += " * Interpolated between the measured sizes."
    headline = next(iter(found.values()), None)
    return paper.fill(
        "recommendations",
        table=paper.table("recommendations", pd.DataFrame(rows), caption),
        **({} if headline is None else _within_libraries(paper, headline)),
    )


def _cells(paper: Paper) -> pd.DataFrame:
    """Those of the survey if it ran, since its cells took turns with each other."""
    cells = paper.rows("summary")
    return cells[cells["study"] == SURVEY] if (cells["study"] == SURVEY).any() else cells


def _within_libraries(paper: Paper, ranked: pd.DataFrame) -> dict[str, object]:
    best, cells = ranked.drop_duplicates("backend"), _cells(paper)
    alike = cells.merge(best[["study", "backend", "bytes", "timing"]])
    legacy = alike[alike["cipher"].isin(SHORT_BLOCKS) & (alike["operation"] == "encrypt")]
    behind = legacy.groupby("backend")["time_ns"].min() / best.set_index("backend")["time_ns"]
    return {
        "headline": best.iloc[0],
        "leaders": [
            f"{label} in {listing(own['backend'])}"
            for label, own in best.groupby("label", sort=False)
        ],
        "legacy": behind.dropna(),
    }
