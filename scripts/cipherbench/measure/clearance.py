"""Takes a study's timed cells through the gate, and records how each is to be timed."""

from dataclasses import replace

from cipherbench.catalog.ciphers import EMPTY
from cipherbench.environments.install import packages
from cipherbench.measure.schedule import SLOW_NS, loops_and_passes, untimed_calls
from cipherbench.planning.cell import Cell
from cipherbench.planning.effort import EFFORTS
from cipherbench.planning.resolved import FORMAT
from cipherbench.raw.records import Cleared, GateRecord, InputFacts, Installed
from cipherbench.runners.protocol import CheckValue
from cipherbench.verify.bench import Bench
from cipherbench.verify.gate import Answer, Gate
from cipherbench.verify.timed import Stopwatch

PROBE_BYTES = 64 << 10


def clear(bench: Bench, inputs: dict[str, InputFacts]) -> GateRecord:
    run, study = bench.plan.run, bench.study
    gate = Gate(bench, keep_ciphertexts=True)
    gate.admit(study.timed)
    _probe_small_cells(bench, list(gate.answers))
    cleared = {}
    for place, min_trials in study.min_trials.items():
        if answer := gate.answers.get(cell := study.cells[place]):
            check = _check_value(bench, cell, answer)
            call_ns = _rough_ns(bench, cell, answer, check)
            loops, passes = loops_and_passes(
                cell, call_ns, EFFORTS[run.effort], len(gate.answers), min_trials
            )
            cleared[cell.id] = Cleared(
                witness=answer.witness,
                sha256=answer.sha256,
                tag=answer.tag.hex(),
                check=check,
                call_ns=float(f"{call_ns:.4g}"),
                loops=loops,
                passes=passes,
            )
    return GateRecord(
        format=FORMAT,
        effort=run.effort,
        seed=run.seed,
        rounds_planned=run.rounds,
        cleared=cleared,
        skipped={cell.id: reason for cell, reason in gate.skipped.items()},
        known_answers=gate.known_answers,
        inputs=inputs,
        environments={
            environment.name: Installed(
                pinned=environment.pinned, packages=tuple(packages(environment))
            )
            for backend in gate.used.values()
            for environment in backend.environments
        },
    )


def _check_value(bench: Bench, cell: Cell, answer: Answer) -> CheckValue | None:
    if cell.operation == "decrypt":
        return CheckValue.of_file(bench.plaintext(cell))
    return answer.check if cell.operation == "encrypt" else None


def _rough_ns(bench: Bench, cell: Cell, answer: Answer, check: CheckValue | None) -> float:
    # A call this slow is timed one at a time, so there is no loop to check or to size.
    untimed = answer.seconds[cell.operation] * 1e9
    if untimed > 5 * SLOW_NS and not cell.extra_work:
        return untimed
    runner = bench.runner(cell)
    source = bench.plaintext(cell) if cell.operation == "encrypt" else bench.ciphertext(cell)
    runner.expect(runner.prepare(bench.call(cell, answer.tag), source))
    stopwatch = Stopwatch(runner, cell.bytes, check)
    first = stopwatch.time(1)
    if first > SLOW_NS / 5 and not cell.extra_work:
        return first
    # A time taken from a cold start would make the samples and their run-up too short.
    cold = stopwatch.call_ns()
    calls = untimed_calls(cell, cold)
    return min(cold, stopwatch.time(calls, warm=2 * calls) / calls) if calls > 1 else cold


def _probe_small_cells(bench: Bench, cells: list[Cell]) -> None:
    """A runner that remembers its result looks plausible on a small message, but not on this."""

    def path(cell: Cell) -> Cell:
        return replace(cell, input="", kind="", bytes=0, operation="encrypt", copy=1, extra_work=0)

    large = {path(cell) for cell in cells if cell.bytes >= PROBE_BYTES}
    source, output = bench.scratch / "probe", bench.scratch / "probed"
    source.write_bytes(bytes(PROBE_BYTES - 16))
    for cell in {path(cell): cell for cell in cells if path(cell) not in large}.values():
        if cell.cipher == EMPTY or bench.study.backends[cell.backend].container:
            continue
        runner, call = bench.runner(cell), bench.call(cell)
        if (reply := runner.once(call, source, output)).status == "ok":
            runner.expect(runner.prepare(call, source))
            check = CheckValue.of_file(output, runner.tag(reply))
            stopwatch = Stopwatch(runner, source.stat().st_size, check)
            if (single := stopwatch.time(1, warm=1)) < 20_000:
                single = stopwatch.time(100) // 100
            stopwatch.require_possible(single)
