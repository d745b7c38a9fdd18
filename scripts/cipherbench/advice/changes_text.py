"""The changes between two runs in words, short enough to read however many cells they have."""

from collections import Counter
from collections.abc import Iterator

import numpy as np
import pandas as pd

from cipherbench.advice.changes import MIRRORED, Changes
from cipherbench.advice.circumstances import differences
from cipherbench.advice.stored import StoredRun
from cipherbench.advice.terminal import interval, listed, one_line, paragraph, table
from cipherbench.catalog.digits import significant, with_time_unit
from cipherbench.planning.config import CONTROLS

VERDICTS = ("faster", "slower", "equivalent", "inconclusive")


def sections(
    a: StoredRun, b: StoredRun, found: Changes, threshold: float, most_rows: int
) -> Iterator[str]:
    yield "\n".join(
        paragraph(line)
        for side, stored in (("A", a), ("B", b))
        for line in (
            f"{side}: {stored.describe()}.",
            *(f"Warning about {side}: {warning}" for warning in stored.warnings()),
        )
    )
    yield _provenance(a, b)
    yield "\n".join(map(paragraph, _coverage(a, b, found)))
    if len(found.cells):
        yield from _times(found.cells, threshold, most_rows)
    yield from _comparisons(found.comparisons, most_rows)
    yield from _claims(found.claims)
    yield paragraph(
        "The intervals cover the variation between the rounds of each run. They leave out drift "
        f"between the runs, so only a change beyond {_percent(threshold)} is called one. "
        "For a finer question, measure both builds in a single run, where they take turns: see "
        "docs/own-study.md."
    )


def _percent(share: float) -> str:
    return f"{share * 100:g}%"


def _provenance(a: StoredRun, b: StoredRun) -> str:
    lines = [
        one_line(line)
        for name, in_a, in_b in differences(a, b)
        for line in (f"  {name}", f"    A: {in_a}", f"    B: {in_b}")
    ]
    return "\n".join(["The provenance differs in:" if lines else "The provenance agrees.", *lines])


def _coverage(a: StoredRun, b: StoredRun, found: Changes) -> Iterator[str]:
    cells, unlike = found.cells, found.unlike
    only_a, only_b = (
        sum(len(study.timed) for study in stored.studies.values()) - len(cells) - len(unlike)
        for stored in (a, b)
    )
    yield f"Cells: {len(cells):,} shared, {only_a:,} only in A, {only_b:,} only in B."
    for side, stored, shared in ("A", a, found.studies.keys()), ("B", b, found.studies.values()):
        if alone := [name for name in stored.studies if name not in shared]:
            yield f"Studies only in {side}: {listed(alone)}."
    for name, other in found.studies.items():
        if name != other:
            yield f"The study {other} of B is taken for {name} of A."
    if len(unlike):
        reasons = (
            f"{row['input']} has {row['bytes_a']:,} bytes in A and {row['bytes_b']:,} in B"
            if row["bytes_a"] != row["bytes_b"]
            else f"{row['algorithm']} has another nonce or tag length"
            for row in unlike.to_dict("records")
        )
        yield f"Not compared, though named alike: {len(unlike):,} cells. {listed(reasons)}."
    if other_content := [
        row["input"] for row in cells.to_dict("records") if not row["same_content"]
    ]:
        yield f"Compared, with the same size but other content: {listed(other_content)}."
    if not set(cells["study"]) - {CONTROLS}:
        yield (
            f"The runs share no cell{' but the controls' * bool(len(cells))}. To compare them, "
            "run the same study in both, with the same names for backends and inputs."
        )


def _times(cells: pd.DataFrame, threshold: float, most_rows: int) -> Iterator[str]:
    counts = ", ".join(f"{(cells['verdict'] == v).sum():,} {v}" for v in VERDICTS)
    yield paragraph(
        f"B against A, with a threshold of {_percent(threshold)}: {counts}. "
        "A ratio is the time in B over the time in A."
    )
    if len(cells) > most_rows:
        yield table(
            ["backend", "cells", "median ratio", *VERDICTS],
            (
                [
                    *(backend, len(group), significant(group["ratio"].median())),
                    *((group["verdict"] == verdict).sum() for verdict in VERDICTS),
                ]
                for backend, group in cells.groupby("backend")
            ),
            right=range(1, 7),
        )
        yield paragraph(
            f"The {most_rows} largest changes of {len(cells):,}. --csv FILE writes every cell."
        )
    ordered = cells.assign(
        called=cells["verdict"].isin(list(MIRRORED)), size=np.abs(np.log(cells["ratio"]))
    ).sort_values(["called", "size"], ascending=False)
    yield table(
        ["A", "B", "ratio", "95% interval", "verdict", "study: cell"],
        (
            [
                *(with_time_unit(row["time_ns_a"]), with_time_unit(row["time_ns_b"])),
                significant(row["ratio"]),
                *(interval(row["ratio_lo"], row["ratio_hi"]), row["verdict"]),
                f"{row['study']}: {row['cell']}",
            ]
            for row in ordered.head(most_rows).to_dict("records")
        ),
        right=range(4),
    )


def _comparisons(shared: pd.DataFrame, most_rows: int) -> Iterator[str]:
    changed = shared[shared["verdict_a"] != shared["verdict_b"]]
    moves = Counter(zip(changed["verdict_a"], changed["verdict_b"], strict=True))
    counts = ", ".join(f"{count:,} {a} to {b}" for (a, b), count in moves.most_common())
    yield paragraph(
        f"Comparison verdicts: {len(changed):,} of {len(shared):,} changed"
        + (f" ({counts})." if counts else ".")
        + f" The {most_rows} that changed most:" * (len(changed) > most_rows)
    )
    if changed.empty:
        return
    # To or from `inconclusive` may be no more than a change in noise.
    ordered = changed.assign(
        decided=(changed[["verdict_a", "verdict_b"]] != "inconclusive").all(axis=1),
        size=np.abs(np.log(changed["ratio_b"] / changed["ratio_a"])),
    ).sort_values(["decided", "size"], ascending=False)
    yield table(
        ["in A", "ratio", "in B", "ratio", "study: pair"],
        (
            [
                *(row["verdict_a"], significant(row["ratio_a"])),
                *(row["verdict_b"], significant(row["ratio_b"])),
                f"{row['study']}: {row['a']} against {_unshared(row['b'], row['a'])}",
            ]
            for row in ordered.head(most_rows).to_dict("records")
        ),
        right=(1, 3),
    )


def _unshared(cell: str, other: str) -> str:
    """The parts of an id that the other lacks, or all of it if there are none."""
    return "/".join(part for part in cell.split("/") if part not in other.split("/")) or cell


def _claims(shared: pd.DataFrame) -> Iterator[str]:
    changed = shared[shared["verdict_a"] != shared["verdict_b"]]
    yield f"Claim verdicts: {len(changed):,} of {len(shared):,} changed."
    if len(changed):
        yield table(
            ["in A", "in B", "study: claim"],
            (
                [
                    *(row["verdict_a"], row["verdict_b"]),
                    f"{row['study']}: {row['claim']}"
                    + " (the claim itself differs)" * (not row["same_claim"]),
                ]
                for row in changed.to_dict("records")
            ),
        )
