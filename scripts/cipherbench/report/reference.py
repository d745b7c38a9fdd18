"""This run's verdicts beside those of the reference run."""

from dataclasses import dataclass

import pandas as pd

from cipherbench.planning.config import CONTROLS
from cipherbench.raw.store import Store
from cipherbench.report.document import Paper

CLAIM = ["study", "claim"]
DECIDED = {"reproduced", "contradicted"}


@dataclass(frozen=True)
class Reference:
    effort: str
    cpu: str
    itself: bool
    """Whether the paper is that of the reference run."""
    claims: pd.DataFrame
    """Those that both runs have: `verdict`, `reference_verdict` and `agreement`."""

    def having(self, agreement: str) -> pd.DataFrame:
        return self.claims[self.claims["agreement"] == agreement]


def beside(paper: Paper) -> Reference | None:
    """None if there is no reference run, or if it shares no claim with this one."""
    store = Store(paper.reference)
    if not (paper.replicated and store.index.is_file()):
        return None
    run = store.read_run()
    # A claim whose bounds were edited since is another claim.
    stated = {study.name: study.claims for study in run.studies}
    shared = [
        (study.name, claim.id)
        for study in paper.replicated
        for claim in study.claims
        if claim in stated.get(study.name, ())
    ]
    if not shared:
        return None
    ours, theirs = paper.rows("claims"), pd.read_csv(paper.reference / "claims.csv", dtype=str)
    # A rerun with the same seed has the same plan, but never the same figures.
    itself = run == paper.run and list(ours["evidence"]) == list(theirs["evidence"])
    claims = (
        pd.DataFrame(shared, columns=CLAIM)
        .merge(ours[[*CLAIM, "statement", "verdict"]])
        .merge(theirs[[*CLAIM, "verdict"]].rename(columns={"verdict": "reference_verdict"}))
    )
    claims["agreement"] = list(map(_agreement, claims["verdict"], claims["reference_verdict"]))
    _, first = store.read_table(store.round(run.study(CONTROLS), 1))
    return Reference(run.effort, first.machine.cpu, itself, claims)


def _agreement(ours: str, theirs: str) -> str:
    return "same" if ours == theirs else "reversed" if {ours, theirs} == DECIDED else "undecided"
