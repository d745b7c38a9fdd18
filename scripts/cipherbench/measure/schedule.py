"""Blocks, loops and passes. They follow from the cells and the effort, never from claims."""

import math
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator, Sequence
from operator import attrgetter

from cipherbench.planning.cell import Cell
from cipherbench.planning.effort import EFFORTS, Effort

BLOCK_BYTES = 2 << 30
BLOCK_CELLS = 250
"""Each cell holds up to three of the harness's open files, which are often limited to 1024."""
PROCESS_BYTES = 4 << 20
SHORTEST_SAMPLE_NS, LONGEST_SAMPLE_NS = 100_000, 2_000_000
RUN_UP_NS = 250_000
"""Of untimed calls before a sample. After other work, some processors run AVX-512 code at a quarter
of its speed for about 100 µs, which would fill a short sample."""
REQUEST_NS = 150_000
"""About what it costs to ask for a sample."""
START_NS = 6_500_000
COMMAND_START_NS, COMMAND_REQUEST_NS = 100_000_000, 10_000_000
LOAD_NS_PER_BYTE = 1.2
SLOW_NS = 100_000_000
"""A call this long is timed one at a time."""
HEAP_BYTES = 32 << 20
"""glibc maps a larger buffer afresh for every call, so that no warm-up would spare its faults."""
SLOW_NS_PER_BYTE = 200
"""At this cost, the page faults of a first call are a few percent of it."""

# A block that is too large is split by the factors that are least often compared, first.
_SPLITS: tuple[Callable[[Cell], Hashable], ...] = tuple(
    map(attrgetter, ("timing", "operation", "input", "backend", "cipher", "id"))
)


def blocks(cells: Sequence[Cell]) -> list[list[Cell]]:
    """Cells of one size take turns, as far as they fit into memory together."""
    ordered = sorted(cells, key=attrgetter("id"))
    return [b for same in _grouped(ordered, attrgetter("bytes")) for b in _fitted(same, _SPLITS)]


def resident_bytes(cell: Cell) -> int:
    """What a waiting runner holds: its input, its output, and what its allocator keeps."""
    return PROCESS_BYTES + cell.bytes * (3 if cell.bytes <= HEAP_BYTES else 2)


def untimed_calls(cell: Cell, call_ns: float) -> int:
    """Before each sample. Set by size, so that near-identical cells are never treated apart."""
    quick = cell.bytes <= 2 << 20 and call_ns < SLOW_NS / 10
    return math.ceil(RUN_UP_NS / call_ns) if quick else 0


def warms_up_small(cell: Cell, call_ns: float) -> bool:
    """Whether to spare the cell a warm-up at its real size.

    A process's first calls can take half as long again, for the memory that they touch. A limit
    on the time alone would therefore set apart equal cells that fall on either side of it.
    """
    return cell.bytes > HEAP_BYTES or call_ns > max(SLOW_NS, SLOW_NS_PER_BYTE * cell.bytes)


def loops_and_passes(
    cell: Cell, call_ns: float, effort: Effort, cells: int, min_trials: int
) -> tuple[int, int]:
    budget = min(effort.cell_seconds, effort.round_seconds / cells) * 1e9
    sample = min(max(budget / effort.passes / 2, SHORTEST_SAMPLE_NS), LONGEST_SAMPLE_NS)
    loops = math.ceil(sample / call_ns)
    if cell.extra_work:
        loops = math.ceil(loops / 10) * 10
    cost = call_ns * (loops + untimed_calls(cell, call_ns)) + REQUEST_NS
    passes = min(effort.passes, max(1, int(budget / cost)))
    return loops, max(passes, math.ceil(min_trials / EFFORTS["full"].rounds))


def round_seconds(cell: Cell, call_ns: float, loops: int, passes: int, container: bool) -> float:
    """A forecast of what the cell adds to a round: a process, its input, warm-up and samples."""
    sample = call_ns * (loops + untimed_calls(cell, call_ns)) + REQUEST_NS
    if container:  # each sample is decrypted again
        sample += call_ns + COMMAND_REQUEST_NS
    warm_up = call_ns * (loops + (cell.timing == "one-shot")) * (not warms_up_small(cell, call_ns))
    start = COMMAND_START_NS if container else START_NS
    return (start + cell.bytes * LOAD_NS_PER_BYTE + warm_up + passes * sample) / 1e9


def _fitted(
    cells: list[Cell], splits: Sequence[Callable[[Cell], Hashable]]
) -> Iterator[list[Cell]]:
    fits = len(cells) <= BLOCK_CELLS and sum(map(resident_bytes, cells)) <= BLOCK_BYTES
    if fits or not splits:
        yield cells
        return
    for part in _grouped(cells, splits[0]):
        yield from _fitted(part, splits[1:])


def _grouped(cells: list[Cell], key: Callable[[Cell], Hashable]) -> list[list[Cell]]:
    groups = defaultdict(list)
    for cell in cells:
        groups[key(cell)].append(cell)
    return list(groups.values())
