"""Claims in figures, tables and sentences."""

import math

import pandas as pd

from cipherbench.report import charts, claim_charts, labels
from cipherbench.report.document import Exhibit, Paper, Section
from cipherbench.report.explorer import claim_link
from cipherbench.report.numbers import MISSING, interval, number, span
from cipherbench.report.reference import CLAIM, Reference
from cipherbench.report.text import counted, tally

MOST_CLAIMS = 60
ALGORITHM = ("cipher", "key_bits", "mode")


def links(claims: pd.DataFrame) -> list[str]:
    """From rows of `claims` to their parts in the explorer."""
    return list(map(claim_link, claims["study"], claims["claim"]))


def sentence(section: Section) -> str:
    """The count of a study's verdicts; empty if it has no claims."""
    claims = section.rows("claims")
    return f"Of {counted(len(claims), 'claim')}, {tally(claims['verdict'])}." if len(claims) else ""


def table(section: Section) -> Exhibit:
    """A study's claims, with what was claimed beside what was measured."""
    parts = section.rows("claim_parts").groupby("claim")
    claims, cells = section.rows("claims"), section.rows("summary").set_index("cell")
    found = {claim: _claimed_and_measured(cells, own) for claim, own in parts}
    rows = [
        (
            claim["statement"],
            *found.get(claim["claim"], (MISSING, MISSING)),
            f"{claim['parts_inside']} / {claim['parts_outside']} / {claim['parts_measured']}",
            claim["verdict"],
        )
        for claim in claims.to_dict("records")
    ]
    frame = pd.DataFrame(rows, columns=["Claim", "Bounds", "Measured", "Parts", "Verdict"])
    caption = (
        f"The claims of {section.study.name}. Figures are ratios of times unless they are named: "
        "the range over the parts, or one part with its 95% interval. Parts are counted as "
        "inside the bounds / outside / measured."
    )
    return section.table("claims", frame, caption, "claims", MOST_CLAIMS, links(claims))


def figure(section: Section) -> Exhibit:
    """Every ratio of times that a study's claims bound, over the band that they allow."""
    parts = section.rows("claim_parts")
    parts = parts[parts["quantity"].astype(str).str.startswith("time ratio")]
    parts = parts[parts["claim"].isin(parts["claim"].unique()[: charts.MOST_ROWS])]
    caption = (
        f"The ratios of times behind the claims of {section.study.name}: a mark a part, with its "
        "95% interval. The shaded band is what the claim allows."
    )
    chart = claim_charts.parts_over_bands(parts) if len(parts) else None
    return section.figure("claim-parts", chart, caption)


def at_a_glance(paper: Paper, reference: Reference | None) -> Exhibit:
    claims = paper.rows("claims")
    caption = "Every claim and its verdict in this run."
    if len(claims) > MOST_CLAIMS:
        caption = f"The first {MOST_CLAIMS} claims and their verdicts; tables/claims.csv has all."
    if reference and not reference.itself:
        claims = claims.merge(reference.claims[[*CLAIM, "reference_verdict"]], how="left")
        caption += " The small mark beside it is the verdict in the reference run."
    chart = claim_charts.verdict_list(claims.head(MOST_CLAIMS)) if len(claims) else None
    return paper.figure("verdicts", chart, caption)


def _claimed_and_measured(cells: pd.DataFrame, parts: pd.DataFrame) -> tuple[str, str]:
    claimed, found = [], []
    for _, same in parts.groupby(["quantity", "bound_lo", "bound_hi"], sort=False):
        first = same.iloc[0]
        quantity, low, high = first["quantity"], first["bound_lo"], first["bound_hi"]
        timed = quantity.startswith("time ratio")
        if high == math.inf:
            bounds = f"≥\u00a0{number(low)}"
        elif low == -math.inf or (timed and low == 0):
            bounds = f"≤\u00a0{number(high)}"
        else:
            bounds = span(low, high)
        claimed.append(f"{_sides(cells, same) if timed else quantity}: {bounds}")
        found.append(
            span(same["estimate"].min(), same["estimate"].max())
            if len(same) > 1
            else interval(first["estimate"], first["estimate_lo"], first["estimate_hi"])
        )
    return "; ".join(claimed), "; ".join(found)


def _sides(cells: pd.DataFrame, parts: pd.DataFrame) -> str:
    """What the ratios set against each other, as in `GCM / CCM, EAX`."""
    a, b = (cells.loc[parts[side]].reset_index() for side in "ab")
    differing = [f for f in (*ALGORITHM, *labels.FACTORS) if f in a and (a[f] != b[f]).any()]
    if own := [factor for factor in ALGORITHM if factor in differing]:
        # One word for the algorithm, and none for the lengths that follow from it.
        word = own[0] if own == own[:1] or own == ["cipher", "key_bits"] else "label"
        differing = [word, *(f for f in differing if f not in (*own, "label", *labels.FOLLOWING))]
    names = labels.named(pd.concat([a, b]), differing, "default").tolist()
    sides = [list(dict.fromkeys(side)) for side in (names[: len(a)], names[len(a) :])]
    return " / ".join(", ".join(s) if len(s) <= 3 else f"{len(s)} others" for s in sides)
