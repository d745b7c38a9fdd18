"""What a reader needs to check the paper: the evidence, what was left out, and the provenance."""

import re

import pandas as pd

from cipherbench.report import labels
from cipherbench.report.claims import MOST_CLAIMS, links
from cipherbench.report.document import Exhibit, Paper
from cipherbench.report.numbers import size
from cipherbench.report.text import Markdown, listing

MOST_REASONS = 12
HASH_DIGITS = 16


def write(paper: Paper, article: Markdown) -> Markdown:
    # Sections are not filled in from top to bottom, so the order comes from the finished text.
    named = re.findall(r"@((?:fig|tbl)-[\w-]*\w)", article)
    first = {label: named.index(label) for label in named}
    appended = sorted(paper.appended, key=lambda each: first.get(each.label, len(named)))
    return paper.fill(
        "appendices", evidence=_evidence(paper, appended), provenance=_provenance(paper)
    )


def _evidence(paper: Paper, appended: list[Exhibit]) -> Markdown:
    claims = paper.rows("claims")
    frame = pd.DataFrame(
        {
            "Claim": claims["claim"],
            "Verdict": claims["verdict"],
            "Measured": [
                f"{measured} of {parts}"
                for measured, parts in zip(claims["parts_measured"], claims["parts"], strict=True)
            ],
            "Evidence": claims["evidence"],
        }
    )
    caption = "Each claim's parts, and the one that tells most. tables/claim_parts.csv has all."
    first, changed = paper.rows("claims_first_planned"), pd.DataFrame()
    if len(first):
        both = first.merge(claims, on=["study", "claim"], suffixes=("_first", ""))
        changed = both[both["verdict_first"] != both["verdict"]]
        changed = changed[["claim", "rounds", "verdict_first", "verdict"]].set_axis(
            ["Claim", "Rounds first planned", "Verdict then", "Verdict now"], axis=1
        )
    return paper.fill(
        "evidence",
        claims=paper.table("evidence", frame, caption, "claims", MOST_CLAIMS, links(claims)),
        appended=appended,
        extended=len(first),
        changed=paper.table(
            "first-planned", changed, "Verdicts that more rounds changed.", "claims_first_planned"
        ),
        machines=_other_machines(paper),
        skipped=_skipped(paper),
        skips=len(paper.rows("skipped")),
        alone=_unwitnessed(paper),
    )


def _provenance(paper: Paper) -> Markdown:
    rounds, libraries = paper.rows("rounds"), paper.rows("libraries")
    rounds = rounds[rounds["pooled"]]
    libraries = libraries[~libraries["switched_off"]]
    versions = libraries[["backend", "library", "version", "toolchain", "hardware_aes"]].set_axis(
        ["Backend", "Library", "Version", "Toolchain", "Hardware AES"], axis=1
    )
    corpus = paper.rows("corpus").drop_duplicates(["input", "sha256"])
    corpus = corpus.sort_values(["kind", "bytes"], kind="stable")
    files = pd.DataFrame(
        {
            "Input": corpus["input"],
            "Bytes": corpus["bytes"],
            "Entropy (bits a byte)": corpus["entropy"],
            "SHA-256 begins": corpus["sha256"].str[:HASH_DIGITS] + "…",
        }
    )
    return paper.fill(
        "provenance",
        machine=paper.table("machine", _machine(paper, rounds), "The machine and the run."),
        libraries=paper.table(
            "libraries", versions, "The libraries, as their runners report them.", "libraries"
        ),
        corpus=paper.table("corpus", files, "The inputs.", "corpus"),
    )


def _machine(paper: Paper, rounds: pd.DataFrame) -> pd.DataFrame:
    def told(column: str) -> str:
        values = rounds[column].dropna().map(lambda v: {True: "yes", False: "no"}.get(v, v))
        return listing(values, 4) or "not reported"

    def most(column: str, pattern: str) -> str:
        return pattern.format(rounds[column].max()) if rounds[column].count() else "not reported"

    facts = {
        "Processor": f"{told('cpu')}, {told('architecture')}",
        "AES instructions": told("cpu_has_aes"),
        "Virtualised; emulated; in a container": "; ".join(
            map(told, ["virtualised", "emulated", "container"])
        ),
        "Memory": size(rounds["memory_bytes"].max()),
        "Kernel": told("kernel"),
        "Frequency governor": told("governor"),
        "Cores allowed": told("affinity"),
        "Highest load average": most("load", "{:.2f}"),
        "Highest steal time": most("steal_share", "{:.1%}"),
        "Effort; rounds; seed": f"{paper.run.effort}; {paper.run.rounds}; {paper.run.seed}",
        "First round (UTC)": rounds["started"].min().replace("T", " ")[:16],
        "Revision": told("revision"),
    }
    return pd.DataFrame(list(facts.items()), columns=["Property", "Value"])


def _skipped(paper: Paper) -> Exhibit:
    skipped = paper.rows("skipped")
    # Most reasons name their backend and algorithm, so there are nearly as many as cells.
    rows = [
        (backend, len(own), own["reason"].nunique(), own["reason"].mode()[0])
        for backend, own in skipped.groupby("backend")
    ]
    frame = pd.DataFrame(rows, columns=["Backend", "Cells", "Reasons", "The commonest reason"])
    return paper.table("skipped", frame, "Skipped cells.", "skipped", MOST_REASONS)


def _unwitnessed(paper: Paper) -> Exhibit:
    cells = paper.rows("summary")
    rows = [
        (backend, listing(own["label"]), len(own))
        for backend, own in cells[labels.unwitnessed(cells)].groupby("backend")
    ]
    frame = pd.DataFrame(rows, columns=["Backend", "Algorithms", "Cells"])
    return paper.table("self-checked", frame, "Cells that only one library offers.", "summary")


def _other_machines(paper: Paper) -> Exhibit:
    apart, rows = paper.rows("other_machines"), []
    if len(apart):
        both = apart.merge(paper.rows("summary"), on=["study", "cell"], suffixes=("", "_pooled"))
        for (study, cpu), own in both.groupby(["study", "cpu"], sort=False):
            ratios = own["time_ns"] / own["time_ns_pooled"]
            rows.append((study, cpu, int(own["rounds"].max()), *ratios.quantile([0, 0.5, 1])))
    frame = pd.DataFrame(rows, columns=["Study", "Processor", "Rounds", "Least", "Median", "Most"])
    caption = "Rounds that were set apart: their times over the pooled ones, across the cells."
    return paper.table("other-machines", frame, caption, "other_machines")
