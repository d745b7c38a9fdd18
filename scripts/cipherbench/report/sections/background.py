"""The properties and standing of the ciphers and modes that a run times."""

import pandas as pd

from cipherbench import documents
from cipherbench.catalog.ciphers import AUTHENTICATED_MODES, CIPHERS, PADDED_MODES, mode_label
from cipherbench.documents import Model
from cipherbench.report.document import Paper
from cipherbench.report.text import Markdown


class CipherFacts(Model):
    design: str
    rounds: str
    standing: str


class ModeFacts(Model):
    parallel: str
    """The directions in which all of the work on different blocks can overlap."""
    standing: str


class Facts(Model):
    ciphers: dict[str, CipherFacts]
    modes: dict[str, ModeFacts]


def write(paper: Paper) -> Markdown:
    facts = documents.read(paper.sources / "properties.yaml", Facts)
    timed = [cell for study in paper.run.studies for cell in study.timed]
    used = {name for cell in timed for name in (cell.cipher, cell.mode)}
    ciphers = [
        {
            "Cipher": CIPHERS[name].label,
            "Block (bits)": 8 * CIPHERS[name].block_bytes or None,
            "Key (bits)": _keys(name),
            "Design": cipher.design,
            "Rounds": cipher.rounds,
            "Standing": cipher.standing,
        }
        for name, cipher in facts.ciphers.items()
        if name in used
    ]
    modes = [
        {
            "Mode": mode_label(name),
            "Authenticates": name in AUTHENTICATED_MODES,
            "Pads": name in PADDED_MODES,
            "Parallel in": mode.parallel,
            "Specification and use": mode.standing,
        }
        for name, mode in facts.modes.items()
        if name in used
    ]
    caption = "The ciphers. The key sizes of DES and 3DES include their parity bits."
    return paper.fill(
        "background",
        ciphers=paper.table("cipher-properties", pd.DataFrame(ciphers, dtype=object), caption),
        modes=paper.table("mode-properties", _merged(pd.DataFrame(modes)), "The modes."),
    )


def _merged(modes: pd.DataFrame) -> pd.DataFrame:
    """Modes that agree in everything share a row."""
    alike = modes.groupby(list(modes.columns.drop("Mode")), sort=False, as_index=False)
    return alike.agg({"Mode": ", ".join})[modes.columns]


def _keys(name: str) -> str:
    cipher = CIPHERS[name]
    return "{} to {}".format(*cipher.key_range) if cipher.key_range else cipher.describe_keys()
