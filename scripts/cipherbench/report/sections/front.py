"""Page one: the title, the effort, the abstract and the warnings, then the introduction."""

import pandas as pd

from cipherbench.planning.config import CONTROLS
from cipherbench.report import claims, timing
from cipherbench.report.document import Paper
from cipherbench.report.findings import Findings
from cipherbench.report.text import Markdown, listing

MOST_WARNINGS = 2
"""Of one topic. Many studies can each give the same warning."""
MOST_LEADERS = 3


def title(paper: Paper) -> str:
    if paper.own:
        return paper.own[0].title
    if paper.replicated:
        return "Published benchmarks of symmetric ciphers, replicated with controls"
    return "The speed of symmetric ciphers, measured with controls"


def write(paper: Paper, findings: Findings, abstract: list[Markdown]) -> Markdown:
    summary = paper.rows("summary")
    cells = summary[(summary["study"] != CONTROLS) & (summary["cipher"] != "empty")]
    if paper.replicated:
        cells = cells[cells["study"] != "tools"]  # whose commands are no algorithms
    return paper.fill(
        "front",
        authors=list(dict.fromkeys(name for study in paper.own for name in study.authors)),
        date=f"{paper.date.day} {paper.date:%B %Y}",
        abstract=abstract,
        cells=cells,
        cpu=paper.rows("rounds")["cpu"].mode()[0],
        replicated=paper.replicated,
        findings=findings,
        leaders=list(filter(None, _leaders(paper)))[:MOST_LEADERS],
        warnings=[*_warnings(paper.rows("warnings")), *_own_ciphers(paper)],
        glance=claims.at_a_glance(paper, findings.reference),
    )


def _leaders(paper: Paper) -> list[str]:
    sections = [paper.section(study.name) for study in paper.own]
    return [
        timing.leader_sentence(section, section.rows("rankings", group.name))
        for section in sections
        for group in section.study.groups[:MOST_LEADERS]
    ]


def _warnings(warnings: pd.DataFrame) -> list[str]:
    found = []
    for _, same in warnings.groupby("topic", sort=False):
        found += list(same["warning"].head(MOST_WARNINGS))
        if len(same) > MOST_WARNINGS:
            found[-1] += f" tables/warnings.csv has {len(same) - MOST_WARNINGS} more like this."
    return found


def _own_ciphers(paper: Paper) -> list[str]:
    found = []
    for study in paper.own:
        own = [name for name, facts in study.backends.items() if facts.own_cipher]
        if not own:
            continue
        names = listing(study.algorithm(c).traits.label for c in study.cells if c.backend in own)
        found.append(
            f"{names}: self-checked. No independent library confirms the output, and nothing in "
            "this paper shows that a new cipher is secure."
        )
        if {cell.backend for cell in study.timed} - set(own):
            found.append(
                f"The Python code of {names} is timed beside compiled libraries. Plain Python is "
                "slower whatever it computes, so those ratios say little about the design."
            )
    return found
