"""Text for a terminal. Names come from stored runs, which may be anyone's."""

import textwrap
from collections.abc import Collection, Iterable, Sequence
from math import isfinite

from cipherbench.catalog.digits import significant
from cipherbench.errors import printable

WIDTH = 100


def one_line(text: object) -> str:
    """A line break in a name could pass for a line of the report."""
    return printable(str(text)).replace("\n", r"\n")


def paragraph(text: str) -> str:
    return textwrap.fill(one_line(text), WIDTH, break_long_words=False, break_on_hyphens=False)


def table(
    header: Sequence[str], rows: Iterable[Sequence[object]], right: Collection[int] = ()
) -> str:
    lines = [[one_line(value) for value in row] for row in (header, *rows)]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    sides = [str.rjust if place in right else str.ljust for place in range(len(header))]
    return "\n".join(
        "  ".join(
            side(value, width) for side, value, width in zip(sides, line, widths, strict=True)
        ).rstrip()
        for line in lines
    )


def interval(low: float, high: float) -> str:
    return f"{significant(low)} to {significant(high)}" if isfinite(low) else "none"


def listed(names: Iterable[str], most: int = 8) -> str:
    distinct = list(dict.fromkeys(names))
    rest = f" and {len(distinct) - most:,} more" if len(distinct) > most else ""
    return ", ".join(distinct[:most]) + rest
