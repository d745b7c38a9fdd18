"""Name the fastest safe choices for a message size and a purpose, from stored results. It measures
nothing, and chooses only from a list of standard algorithms (docs/recommend.md)."""

import argparse
from pathlib import Path
from typing import get_args

from cipherbench import layout
from cipherbench.advice.allowed import PURPOSES
from cipherbench.advice.choice import Need, recommend
from cipherbench.advice.choice_text import sections
from cipherbench.advice.options import add_rows
from cipherbench.advice.stored import StoredRun
from cipherbench.advice.terminal import paragraph
from cipherbench.catalog.sizes import parse_size
from cipherbench.errors import CipherbenchError, suggest
from cipherbench.planning.cell import Operation, Timing

OWN = Path("results", "raw")
MAX_BYTES = 1 << 60


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "results",
        nargs="?",
        type=Path,
        metavar="RESULTS",
        help=f"a raw/ or results/ folder (default: {OWN}, or else the project's reference run)",
    )
    message = parser.add_mutually_exclusive_group(required=True)
    message.add_argument("--size", help="of a message or a disk's sector, as in 1500 or 16KiB")
    message.add_argument("--file", type=Path, help="take the size of this file")
    parser.add_argument(
        "--purpose",
        type=str.lower,
        choices=PURPOSES,
        help="; ".join(f"{name}: {purpose.meaning}" for name, purpose in PURPOSES.items())
        + " (default: message, or file with --file)",
    )
    parser.add_argument(
        "--backend", action="append", default=[], help="only this backend; may be repeated"
    )
    parser.add_argument("--timing", choices=get_args(Timing), help="default: by the purpose")
    parser.add_argument("--operation", choices=get_args(Operation), help="default: encrypt")
    parser.add_argument(
        "--hardware-aes",
        choices=("on", "off"),
        default="on",
        help="off: for a processor without AES instructions",
    )
    add_rows(parser, 10)


def run(options: argparse.Namespace) -> None:
    size = _file_size(options.file) if options.file else _size(options.size)
    borrowed = not options.results and not OWN.exists()
    if borrowed and not layout.REFERENCE.is_dir():
        raise CipherbenchError(
            f"{OWN} does not exist. Name a folder of results, or make one with `cipherbench run`."
        )
    stored = StoredRun.open(layout.REFERENCE if borrowed else options.results or OWN)
    need = Need(
        size,
        options.purpose or ("file" if options.file else "message"),
        tuple(_backend(name, stored) for name in options.backend),
        options.timing,
        options.operation,
        hardware_aes=options.hardware_aes == "on",
    )
    source = [f"Results: {stored.describe()}."]
    if borrowed:
        source.append(
            f"There is no {OWN} here, so this is the project's reference run. Your machine may "
            "rank the choices differently: `cipherbench run libraries` measures it."
        )
    source += [f"Warning: {warning}" for warning in stored.warnings()]
    found = recommend(stored.summary, need, stored.containers)
    print("\n".join(map(paragraph, source)), *sections(found, need, options.rows), sep="\n\n")


def _size(text: str) -> int:
    try:
        size = parse_size(text)
    except ValueError as error:
        raise CipherbenchError(f"--size: {error}") from None
    if size > MAX_BYTES:
        raise CipherbenchError("--size: no message is that long. Check the number and its unit.")
    return size


def _file_size(path: Path) -> int:
    if not path.is_file():
        raise CipherbenchError(f"--file: {path} is not a file. Correct the path, or give --size.")
    return path.stat().st_size


def _backend(name: str, stored: StoredRun) -> str:
    known = sorted({backend for study in stored.run.studies for backend in study.backends})
    for spelling in name, name.lower():
        if spelling in known:
            return spelling
    raise CipherbenchError(
        f"--backend: {stored.folder} has no backend '{name}'. {suggest(name, known)}"
    )
