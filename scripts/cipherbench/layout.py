"""Where the project's own files and its cache are."""

import os
from pathlib import Path

PACKAGE = Path(__file__).resolve().parent
ROOT = PACKAGE.parents[1]
ENVS = ROOT / "envs"
BACKENDS = ROOT / "scripts" / "backends"
STUDIES = ROOT / "config" / "studies"
MANUSCRIPT = ROOT / "manuscript"
REFERENCE = ROOT / "reference"


def cache() -> Path:
    """The folder of installed environments and built runners, shared by all of a user's runs."""
    if moved := os.environ.get("CIPHERBENCH_CACHE"):
        # Snakemake changes folder under --directory, and leaves PWD as the caller had it.
        return Path(os.environ.get("PWD", Path.cwd()), Path(moved).expanduser()).resolve()
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "cipherbench")


def cached(kind: str, name: str) -> Path:
    """A folder of the cache, or its twin in the read-only one that a container image brings."""
    prebuilt = os.environ.get("CIPHERBENCH_PREBUILT")
    if prebuilt and (folder := Path(prebuilt, kind, name)).is_dir():
        return folder
    return cache() / kind / name
