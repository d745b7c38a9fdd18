"""Copies a finished full run's files from a `raw/` folder, without those of earlier runs in it."""

import shutil
import sys
from pathlib import Path

from cipherbench.analysis.data import load
from cipherbench.errors import CipherbenchError, reported
from cipherbench.raw.store import Store


def copy() -> None:
    store, target = Store(Path(sys.argv[1])), Path(sys.argv[2])
    run, _ = load(store)
    if run.effort != "full":
        raise CipherbenchError(f"{store.index}: effort is {run.effort}. Run with effort=full.")
    for file in (store.index, *store.files(run)):
        copied = target / file.relative_to(store.folder)
        copied.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(file, copied)


sys.exit(reported(copy))
