"""How to run the paper again, and where this run differs from the reference run."""

import pandas as pd

from cipherbench.planning.config import CONTROLS
from cipherbench.report import claims
from cipherbench.report.document import Paper
from cipherbench.report.reference import Reference
from cipherbench.report.text import Markdown

HEADER = {"statement": "Claim", "verdict": "This run", "reference_verdict": "Reference run"}


def write(paper: Paper, reference: Reference | None) -> Markdown:
    differing = pd.DataFrame(columns=["study", "claim", *HEADER])
    if reference and not reference.itself:
        paper.contribute("claims_reference", reference.claims)
        differing = pd.concat(map(reference.having, ("reversed", "undecided")))
    return paper.fill(
        "reproducing",
        own=paper.own,
        names=[study.name for study in paper.run.studies if study.name != CONTROLS] or [CONTROLS],
        reference=reference,
        differing=paper.table(
            "reference",
            differing[list(HEADER)].rename(columns=HEADER),
            "The claims whose verdict differs from that of the reference run.",
            "claims_reference",
            links=claims.links(differing),
        ),
    )
