"""A file's way through one algorithm and back, with what it cost."""

import statistics
from dataclasses import dataclass
from pathlib import Path

from cipherbench.catalog.ciphers import Algorithm
from cipherbench.catalog.digits import significant, with_time_unit
from cipherbench.experiments import trials
from cipherbench.experiments.memory import footprint
from cipherbench.files import sha256
from cipherbench.runners.process import Runner
from cipherbench.runners.protocol import Call, CheckValue
from cipherbench.verify.timed import Stopwatch

SEED = 0
SAMPLES = 7
SAMPLE_NS = 2_000_000
SAMPLING_NS = 200_000_000
HEADER = ("algorithm", "encrypt", "MB/s", "decrypt", "MB/s", "stored bytes", "peak memory")


@dataclass(frozen=True)
class Trip:
    call: Call
    tag: bytes
    plaintext_bytes: int
    ciphertext_bytes: int
    encrypt_ns: float
    decrypt_ns: float
    peak_bytes: int | None
    """The greater of the two directions."""

    def row(self) -> list[str]:
        """Under `HEADER`."""
        stored = self.ciphertext_bytes + len(self.call.nonce) + len(self.tag)
        speeds = [
            text
            for ns in (self.encrypt_ns, self.decrypt_ns)
            for text in (with_time_unit(ns), significant(1000 * self.plaintext_bytes / ns))
        ]
        peak = f"{significant(self.peak_bytes / 1e6)} MB" if self.peak_bytes else "unknown"
        return [self.call.algorithm.label, *speeds, f"{stored:,}", peak]


def round_trip(
    idle: Runner, algorithm: Algorithm, plaintext: Path, ciphertext: Path, result: Path
) -> Trip | str:
    """Or why the algorithm cannot take the file. A result that differs from the file raises."""
    call, size = Call.seeded(algorithm, SEED), plaintext.stat().st_size
    if objection := algorithm.objection(size, len(call.nonce), call.tag_bytes):
        return objection
    with idle.fresh(algorithm.label) as runner:
        reply = runner.once(call, plaintext, ciphertext)
        if reply.status == "unsupported":
            return reply.reason or "the library does not support it"
        back = call.decrypting(runner.tag(runner.expect(reply)))
        if not trials.decrypt(runner, back, ciphertext, result):
            raise runner.failure("rejected its own ciphertext")
        if sha256(result) != sha256(plaintext):
            raise runner.failure("decrypted its own ciphertext to something other than the file")
    directions = [
        (call, plaintext, CheckValue.of_file(ciphertext, back.tag)),
        (back, ciphertext, CheckValue.of_file(plaintext)),
    ]
    encrypt_ns, decrypt_ns = (_call_ns(idle, *direction) for direction in directions)
    footprints = [footprint(idle.launch, algorithm.label, *direction) for direction in directions]
    peak = max((each.peak_bytes for each in footprints if each), default=None)
    return Trip(call, back.tag, size, ciphertext.stat().st_size, encrypt_ns, decrypt_ns, peak)


def _call_ns(idle: Runner, call: Call, source: Path, check: CheckValue) -> float:
    with idle.fresh(call.algorithm.label) as runner:
        runner.expect(runner.prepare(call, source))
        stopwatch = Stopwatch(runner, source.stat().st_size, check)
        if (first := stopwatch.time(1)) > SAMPLING_NS:
            return first
        loops = max(1, SAMPLE_NS // stopwatch.time(1))
        samples = min(SAMPLES, SAMPLING_NS // first)
        return statistics.median(stopwatch.time(loops) for _ in range(samples)) / loops
