"""The headline results, which the abstract and the conclusions both state."""

from dataclasses import dataclass
from typing import Any

import pandas as pd

from cipherbench.report import reference
from cipherbench.report.document import Paper
from cipherbench.report.sections import backends, controls, libraries, recommendations


@dataclass(frozen=True)
class Findings:
    published: pd.DataFrame
    """The replicated papers' rows of `claims`."""
    stated: pd.DataFrame
    """The other rows."""
    portable: dict[str, list[str]]
    alarms: dict[str, float]
    spread: dict[str, object]
    """Of the libraries; empty without their study."""
    choices: dict[str, pd.DataFrame]
    reference: reference.Reference | None

    @classmethod
    def of(cls, paper: Paper) -> "Findings":
        judged = paper.rows("claims")
        published = judged["study"].isin([study.name for study in paper.replicated])
        surveyed = any(s.built_in and s.name == recommendations.SURVEY for s in paper.run.studies)
        return cls(
            judged[published],
            judged[~published],
            backends.agreement(paper),
            controls.false_alarms(paper),
            libraries.spread(paper.section(recommendations.SURVEY)) if surveyed else {},
            {} if paper.own else recommendations.choices(paper),
            reference.beside(paper),
        )

    @property
    def fastest(self) -> dict[Any, Any]:
        """The fastest safe choice for the first use, with the number of its ties; or empty."""
        for ranked in self.choices.values():
            return ranked.iloc[0].to_dict() | {"ties": int(ranked["tied"].sum()) - 1}
        return {}

    def everywhere(self, verdict: str) -> list[str]:
        """The published statements with this verdict, here and in each library that decides."""
        rows = self.published[self.published["verdict"] == verdict]
        return rows.loc[rows["claim"].isin(self.portable.get(verdict, [])), "statement"].tolist()
