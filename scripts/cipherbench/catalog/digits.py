"""Measured numbers as people read them, on the terminal and in the paper."""

import math

_TIME_UNITS = (("s", 1e9), ("ms", 1e6), ("µs", 1e3), ("ns", 1.0))
_SUPERSCRIPT = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


def significant(value: float) -> str:
    """Three significant digits."""
    if value < 0:
        return f"−{significant(-value)}"
    if value == 0 or not math.isfinite(value):
        return f"{abs(value):g}".replace("inf", "∞")
    digits, exponent = f"{value:.2e}".split("e")
    if not -5 < int(exponent) < 9:
        return f"{digits}×10{str(int(exponent)).translate(_SUPERSCRIPT)}"
    return f"{float(f'{value:.2e}'):,.{max(0, 2 - int(exponent))}f}"


def time_unit(ns: float) -> tuple[str, float]:
    """The largest unit in which this time is 1 or more, and its nanoseconds."""
    return next((unit for unit in _TIME_UNITS if ns >= unit[1]), _TIME_UNITS[-1])


def with_time_unit(ns: float) -> str:
    unit, scale = time_unit(ns)
    return f"{significant(ns / scale)} {unit}"
