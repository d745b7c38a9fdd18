"""Numbers as the paper prints them: three significant digits, with their units."""

from typing import Any

import pandas as pd

from cipherbench.catalog.digits import significant, with_time_unit
from cipherbench.catalog.sizes import format_size

MISSING = "–"


def number(value: Any) -> str:
    return MISSING if pd.isna(value) else significant(value)


def whole(value: Any) -> str:
    return MISSING if pd.isna(value) else f"{int(value):,}".replace("-", "−")


def percent(share: Any) -> str:
    return MISSING if pd.isna(share) else f"{number(100 * share)}%"


def span(low: Any, high: Any) -> str:
    """A range, or one number if its ends print alike."""
    return " to ".join(dict.fromkeys([number(low), number(high)]))


def interval(value: Any, low: Any, high: Any) -> str:
    exact = pd.isna(low) or pd.isna(high) or low == high
    return number(value) if exact else f"{number(value)} [{number(low)}, {number(high)}]"


def duration(nanoseconds: Any) -> str:
    return MISSING if pd.isna(nanoseconds) else with_time_unit(nanoseconds).replace(" ", "\u00a0")


def size(count: Any) -> str:
    """Exact where that is short, as in 16 KiB, and rounded otherwise."""
    exact = format_size(int(count))
    if exact.index(" ") > 4:
        unit, scale = next(u for u in (("GB", 1e9), ("MB", 1e6), ("kB", 1e3)) if count >= u[1])
        exact = f"{number(count / scale)} {unit}"
    return exact.replace(" ", "\u00a0")
