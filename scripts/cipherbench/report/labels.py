"""Names for cells that say only what tells them apart."""

from collections.abc import Callable, Collection, Sequence
from typing import Any

import pandas as pd

from cipherbench.catalog.ciphers import CIPHERS, mode_label
from cipherbench.planning.cell import FILE, PIXELS
from cipherbench.report.numbers import size

_WORDING: dict[str, Callable[[Any], str]] = {
    "label": str,
    "backend": str,
    "input": str,
    "operation": str,
    "timing": str,
    "hardware_aes": lambda on: "" if on else "hardware AES off",
    "aad_bytes": lambda count: f"{count} B associated data" if count else "",
    "tag_bytes": lambda count: f"{count} B tag" if count else "",
    "nonce_bytes": lambda count: f"{count} B nonce" if count else "",
    "copy": lambda place: f"copy {place}",
    "extra_work": lambda share: f"{share}% more work" if share else "",
}
FACTORS = tuple(_WORDING)
"""The columns that tell cells apart. `label` is the algorithm."""
_WORDING |= {
    "cipher": lambda name: CIPHERS[name].label if name in CIPHERS else name,
    "mode": mode_label,
}
FOLLOWING = ("aad_bytes", "tag_bytes", "nonce_bytes")
UNWITNESSED = "†"


def varying(cells: pd.DataFrame, without: Collection[str] = ()) -> list[str]:
    """The factors in which the cells differ, but for those that follow from the algorithm."""

    def varies(factor: str) -> bool:
        if factor in FOLLOWING and "label" in cells:
            return bool((cells.groupby("label")[factor].nunique() > 1).any())
        return cells[factor].nunique() > 1

    return [f for f in FACTORS if f in cells and f not in without and varies(f)]


def named(cells: pd.DataFrame, factors: Sequence[str], otherwise: str = "") -> "pd.Series[str]":
    """Each cell's values of these factors, in words. Other columns are taken as they are."""
    columns = [
        inputs(cells) if factor == "input" else list(map(_WORDING.get(factor, str), cells[factor]))
        for factor in factors
    ]
    names = [", ".join(filter(None, words)) or otherwise for words in zip(*columns, strict=True)]
    return pd.Series(names if factors else otherwise, index=cells.index, dtype=str)


def distinct(cells: pd.DataFrame, without: Collection[str] = ()) -> "pd.Series[str]":
    """What tells the cells apart; the algorithm if nothing does."""
    return named(cells, varying(cells, without) or ["label"], "default")


def shared(cells: pd.DataFrame) -> str:
    """What all the cells have in common, for a caption."""
    told = ("label", "backend", "input", "operation", "timing", "hardware_aes")
    same = [factor for factor in told if factor in cells and cells[factor].nunique() == 1]
    return named(cells.head(1), same).iloc[0] if len(cells) else ""


def unwitnessed(cells: pd.DataFrame) -> "pd.Series[bool]":
    """The rows of `summary` whose output no second library confirmed."""
    return (cells["witness"] == "none") & (cells["cipher"] != "empty")


def inputs(cells: pd.DataFrame) -> list[str]:
    """A user's file by its name, and a generated one by its size, and its kind if that varies."""
    if not {"kind", "bytes"} <= set(cells):
        return list(cells["input"])
    several = cells["kind"].nunique() > 1
    each = cells.drop_duplicates("input")
    names = {
        name: name if kind in (FILE, PIXELS) else f"{kind} {size(n)}" if several else size(n)
        for name, kind, n in zip(each["input"], each["kind"], each["bytes"], strict=True)
    }
    if len(set(names.values())) < len(names):
        return list(cells["input"])
    return [names[name] for name in cells["input"]]
