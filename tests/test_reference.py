"""The reference run: its rebuild, the README's account of it, and papers that differ from it."""

import html
import re
import shutil

import numpy as np
import pandas as pd
import pyarrow
from PIL import Image

from cipherbench import layout
from cipherbench.analysis import tables
from cipherbench.planning.config import CONTROLS
from cipherbench.raw.store import Store
from cipherbench.report import reference
from cipherbench.report.document import Paper
from cipherbench.report.findings import Findings
from cipherbench.report.numbers import number, percent
from cipherbench.report.text import tally
from reading import pdf_text
from running import reproduce, succeeded

STORE = Store(layout.REFERENCE)


def paper_of(results):
    return Paper(STORE.read_run(), tables.read(results))


def test_the_reference_is_one_full_run_of_at_most_10_mb():
    run = STORE.read_run()
    assert run.effort == "full"
    assert {study.name for study in run.studies} == {f.stem for f in layout.STUDIES.glob("*.yaml")}
    assert sum(file.stat().st_size for file in layout.REFERENCE.rglob("*")) <= 10_000_000


def test_a_rebuild_gives_the_stored_claims_and_paper(rebuilt):
    """If a change to the paper is meant, run `scripts/renew-reference`."""
    claims = (rebuilt / "tables" / "claims.csv").read_bytes()
    assert claims == (layout.REFERENCE / "claims.csv").read_bytes()
    text = pdf_text(rebuilt / "paper.pdf")
    assert text == pdf_text(layout.REFERENCE / "paper.pdf")
    assert "This is the project’s reference run" in text


def test_the_claims_are_at_a_glance_on_the_first_two_pages_of_at_most_20(rebuilt):
    pages = [" ".join(page.split()) for page in pdf_text(rebuilt / "paper.pdf").split("\f")]
    assert "Every claim and its verdict" in " ".join(pages[:2])
    assert 12 <= next(n for n, page in enumerate(pages, 1) if "Appendix: full" in page) <= 20


def test_the_readme_states_the_findings_of_the_reference(rebuilt):
    paper = paper_of(rebuilt)
    found, readme = Findings.of(paper), (layout.ROOT / "README.md").read_text("utf-8")
    fastest, spread, rounds = found.fastest, found.spread, paper.rows("rounds")
    expected = [
        f"{paper.run.rounds} rounds on {found.reference.cpu}",
        f"Of {len(found.published)} published claims, {tally(found.published['verdict'])}",
        f"Of {sum(map(len, found.portable.values()))} claims that several libraries decide, "
        f"{len(found.portable['split'])} get different verdicts",
        f"median algorithm the slowest library takes {number(spread['libraries'])} times as long "
        f"as the fastest, and for {spread['best']['label']} {number(spread['widest'])} times",
        f"{fastest['use']} at {fastest['bytes'] >> 10} KiB is {fastest['label']} in "
        f"{fastest['backend']}, at {number(fastest['mb_per_s'])} MB/s, with {fastest['ties']} "
        "others not shown to be slower",
        f"in {percent(found.alarms['this design'])} of pairs, where 5% is expected",
        f"finds one in {percent(found.alarms['naive design'])}",
    ]
    section = " ".join(readme.partition("## Findings")[2].partition("\n## ")[0].split())
    for sentence in expected:
        assert sentence in section
        section = section.replace(sentence, "")
    assert not re.search(r"\d", section), "a figure that nothing checks"
    assert f"rounds alone take {rounds['seconds'].sum() / 60:.0f} min" in readme
    assert "(reference/verdicts.png)" in section
    shown, drawn = (Image.open(f / "verdicts.png") for f in (layout.REFERENCE, rebuilt / "figures"))
    assert shown.size == drawn.size
    # Another processor may shade an edge differently, but one changed mark is far more.
    assert (abs(np.asarray(shown, int) - np.asarray(drawn, int)) > 32).sum() < 20


def test_a_rerun_with_the_same_seed_is_not_taken_for_the_reference(rebuilt):
    paper = paper_of(rebuilt)
    assert reference.beside(paper).itself
    claims = paper.tables["claims"]
    first, second, *_ = claims.index[claims["verdict"] == "reproduced"]
    claims.loc[[first, second], "verdict"] = ["contradicted", "inconclusive"]
    claims.loc[[first, second], "evidence"] = "Other figures."
    found = reference.beside(paper)
    assert not found.itself
    assert list(found.having("reversed")["claim"]) == [claims["claim"][first]]
    assert list(found.having("undecided")["claim"]) == [claims["claim"][second]]
    assert len(found.having("same")) == len(claims) - 2


def test_a_claim_with_other_bounds_is_not_compared(rebuilt):
    paper = paper_of(rebuilt)
    study = paper.run.study("aead-modes")
    first, second, *rest = study.claims
    edited = first.model_copy(update={"parts": second.parts})
    changed = study.model_copy(update={"claims": (edited, second, *rest)})
    studies = tuple(changed if each is study else each for each in paper.run.studies)
    paper.run = paper.run.model_copy(update={"studies": studies})
    compared = set(reference.beside(paper).claims["claim"])
    assert set(paper.rows("claims")["claim"]) - compared == {first.id}


def write_mirrored(summary, folder):
    """The reference's samples, with the times of each study and size mirrored about their mean."""
    shutil.copytree(layout.REFERENCE, folder)
    store, run = Store(folder), STORE.read_run()
    logs = np.log(summary["time_ns"])
    means = logs.groupby([summary["study"], summary["bytes"]]).transform("mean")
    summary = summary.assign(factor=np.exp(2 * (means - logs)))
    for study in (study for study in run.studies if study.name != CONTROLS):
        factors = summary[summary["study"] == study.name].set_index("cell")["factor"]
        for path in (store.round(study, n + 1) for n in range(run.rounds)):
            samples, provenance = store.read_table(path)
            ns = samples["ns"].to_numpy() * factors[samples["cell"].to_pylist()].to_numpy()
            place = samples.schema.get_field_index("ns")
            path.unlink()
            mirrored = samples.set_column(place, "ns", pyarrow.array(np.ceil(ns).astype(int)))
            store.write_table(path, mirrored, provenance)


def passages(results):
    page = (results / "paper.html").read_text("utf-8")
    starts = {
        "abstract": r"Abstract\..*?</div>",
        "agreement": r'<div class="agreement">.*?</div>',
        **{n: rf'<h1[^>]*id="sec-{n}".*?<h1 ' for n in ("recommendations", "conclusions")},
    }
    found = {name: re.search(pattern, page, re.DOTALL) for name, pattern in starts.items()}
    plain = {name: re.sub(r"<[^>]+>", " ", each[0]) for name, each in found.items() if each}
    return {name: " ".join(html.unescape(text).split()) for name, text in plain.items()}


def test_the_paper_follows_when_the_winners_are_reversed(rebuilt, tmp_path):
    before = paper_of(rebuilt)
    write_mirrored(before.rows("summary"), tmp_path / "mirrored")
    succeeded(reproduce(tmp_path, "raw=mirrored"))
    said, now = passages(rebuilt), passages(tmp_path / "results")

    order = next(iter(Findings.of(before).choices.values()))
    winner, loser = (order["label"] + " in " + order["backend"]).iloc[[0, -1]]
    for text, first, last in ((said, winner, loser), (now, loser, winner)):
        assert f"{first} has the highest throughput" in text["abstract"]
        assert f"{first} has the shortest time" in text["conclusions"]
        assert f"records under one key 16 KiB {first} " in text["recommendations"]
        assert last not in text["abstract"] + text["conclusions"]
    assert "speed is no reason to keep one" in said["recommendations"]
    assert "speed is no reason to keep one" not in now["recommendations"]

    claims = pd.read_csv(tmp_path / "results" / "tables" / "claims.csv").set_index("claim")
    was = before.rows("claims").set_index("claim")
    assert tally(claims["verdict"]) != tally(was["verdict"])
    for passage in ("abstract", "conclusions"):
        assert tally(claims["verdict"]) in now[passage]
    for claim, holding, failing in (
        ("aes-beats-3des", said, now),
        ("3des192-beats-aes", now, said),
    ):
        assert f"“{was['statement'][claim]}”" in holding["conclusions"]
        assert f"“{was['statement'][claim]}”" not in failing["conclusions"]
    pairs = zip(claims["verdict"], was["verdict"], strict=True)
    turned = sum(set(pair) == {"reproduced", "contradicted"} for pair in pairs)
    assert turned
    assert f" {turned} reversed" in now["agreement"]
