"""A recommendation in words."""

from collections.abc import Hashable, Iterator
from typing import Any

from cipherbench.advice.allowed import PURPOSES, STANDARDS
from cipherbench.advice.choice import Need, Recommendation
from cipherbench.advice.terminal import interval, listed, paragraph, table
from cipherbench.catalog.ciphers import Algorithm
from cipherbench.catalog.digits import significant, time_unit
from cipherbench.catalog.sizes import format_size
from cipherbench.planning.claim import MARGIN

Row = dict[Hashable, Any]
_BASES = {
    "interpolated": "'between' lies on the straight line through the two sizes named",
    "extrapolated": "'from' is the time at the size named, scaled up if your size is larger, "
    "and can be far off",
}


def sections(found: Recommendation, need: Need, most_rows: int) -> Iterator[str]:
    purpose, rows = PURPOSES[need.purpose], found.choices.to_dict("records")
    asked = [format_size(need.size), found.operation, f"{found.timing} timing"]
    asked += [f"on {' or '.join(need.backends)}"] * bool(need.backends)
    asked += ["hardware AES off"] * (not need.hardware_aes)
    yield paragraph(f"For {purpose.meaning}: {', '.join(asked)}.")
    if rows:
        estimated = any(row["tied"] and row["basis"] != "measured" for row in rows)
        yield paragraph(_answer(rows) + " This is estimated from other sizes." * estimated)
        yield _table(rows[:most_rows], need.size)
        notes = [*_table_notes(rows, most_rows, need), *_stand_ins(found, need)]
    else:
        safe = (
            Algorithm.known(cipher, standard.key_bits[-1], mode).label
            for (cipher, mode), standard in STANDARDS.items()
            if mode in purpose.modes
        )
        yield "No safe choice was measured."
        notes = [f"Safe choices for this purpose include {listed(safe)}."]
    if found.objections:
        notes.append(f"Left out for the size: {'; '.join(found.objections)}.")
    notes += [
        f"Choices measured only otherwise: {count} with --timing {timing} --operation {operation}."
        for (timing, operation), count in found.elsewhere.items()
    ]
    yield "\n".join(map(paragraph, [*notes, purpose.caution]))


def _answer(rows: list[Row]) -> str:
    tied = [f"{_name(row)} on {row['backend']}" for row in rows if row["tied"]]
    if len(rows) == 1:
        return f"The only safe choice measured: {tied[0]}."
    if len(tied) == 1:
        return f"Fastest safe choice: {tied[0]}."
    return f"Fastest safe choices, which the data cannot separate: {listed(tied, 5)}."


def _name(row: Row) -> str:
    usual = Algorithm.known(row["cipher"], row["key_bits"], row["mode"])
    unusual = [
        f"{row[field]} B {what}"
        for field, what in {"tag_bytes": "tag", "nonce_bytes": "nonce", "aad_bytes": "AAD"}.items()
        if row[field] != getattr(usual, field, 0)
    ]
    return f"{usual.label} ({', '.join(unusual)})" if unusual else usual.label


def _table(rows: list[Row], size: int) -> str:
    unit, scale = time_unit(rows[0]["time_ns"])
    header = ["", "algorithm", "backend", f"time ({unit})", "95% interval", "MB/s", "standard"]
    lines = [
        [
            *("*" * row["tied"], _name(row), row["backend"], significant(row["time_ns"] / scale)),
            interval(row["time_lo_ns"] / scale, row["time_hi_ns"] / scale),
            *(significant(size / row["time_ns"] * 1000), row["standard"]),
        ]
        for row in rows
    ]
    if any(row["basis"] != "measured" for row in rows):
        header.append("size")
        lines = [[*line, _basis(row)] for line, row in zip(lines, rows, strict=True)]
    return table(header, lines, right=(3, 4, 5))


def _basis(row: Row) -> str:
    low, high = format_size(row["from_bytes"]), format_size(row["to_bytes"])
    words = {"interpolated": f"between {low} and {high}", "extrapolated": f"from {low}"}
    return words.get(row["basis"], "measured")


def _table_notes(rows: list[Row], most_rows: int, need: Need) -> Iterator[str]:
    yield f"* The fastest, and those not shown to be over {MARGIN:.0%} slower than it."
    if hidden := rows[most_rows:]:
        tied = sum(row["tied"] for row in hidden)
        yield f"Not shown: {len(hidden)} more, {tied} of them tied. Raise --rows to see them."
    if estimated := [row["basis"] for row in rows if row["basis"] != "measured"]:
        share = f" for {len(estimated)} of the {len(rows)} choices" * (len(estimated) < len(rows))
        yield (
            f"{format_size(need.size)} was not measured{share}, so times are estimates: "
            f"{'; '.join(words for basis, words in _BASES.items() if basis in estimated)}. Their "
            "intervals leave out the error of estimating. A study with your size settles it."
        )
    if len(studies := dict.fromkeys(row["study"] for row in rows[:most_rows])) > 1:
        yield (
            f"The times come from several studies ({listed(studies)}), and the intervals leave "
            "out drift between them."
        )
    if not need.hardware_aes and any(row["hardware_aes"] for row in rows):
        yield "ChaCha20-Poly1305 uses no AES instructions, so its times with them on are used."


def _stand_ins(found: Recommendation, need: Need) -> Iterator[str]:
    usual = PURPOSES[need.purpose].timing
    if not need.timing and found.timing != usual:
        yield f"No safe choice was measured with {usual} timing, so {found.timing} is used instead."
    if not need.operation and found.operation != "encrypt":
        yield f"No safe choice was measured for encrypt, so {found.operation} is used instead."
