"""What the manuscript says, before it is typeset."""

import html
import json
import re

import pytest
from PIL import Image

from cipherbench.analysis import tables
from cipherbench.catalog.experiments import EXPERIMENTS
from cipherbench.errors import CipherbenchError
from cipherbench.raw.store import Store
from cipherbench.report import drawing, numbers
from cipherbench.report.document import MOST_ROWS, Paper
from cipherbench.report.paper import compose
from cipherbench.report.quarto import Quarto
from cipherbench.report.sections import front
from running import reproduce, succeeded
from synthetic import analysed, plausible_ns, write_raw

STUDY = {
    "backends": ["cryptography"],
    "ciphers": ["aes-128-gcm", "aes-128-cbc"],
    "inputs": [{"kind": "random", "sizes": [64, 4096]}],
}
GCM_WINS = {
    "id": "gcm-wins",
    "statement": "GCM is faster",
    "parts": [{"a": {"mode": "gcm"}, "b": {"mode": "cbc"}, "ratio": "faster"}],
}


def stored(folder, *built_in, study=None, **settings):
    folder.mkdir(exist_ok=True)
    (folder / "mine.yaml").write_text(json.dumps(STUDY | (study or {})))
    store = write_raw(folder / "results", *(built_in or [folder / "mine.yaml"]), **settings)
    return Paper(store.read_run(), analysed(store))


def words(paper, folder):
    source = compose(paper, Quarto(folder, paper.sources / "style", paper.date))
    return " ".join(html.unescape(source).split())


def favouring(mode):
    return lambda cell: plausible_ns(cell) * (1 if cell.mode == mode else 50)


@pytest.mark.parametrize(("mode", "verdict"), [("gcm", "reproduced"), ("cbc", "contradicted")])
def test_the_abstract_follows_the_winner(tmp_path, mode, verdict):
    paper = stored(tmp_path, study={"claims": [GCM_WINS]}, truth=favouring(mode))
    abstract = words(paper, tmp_path).partition("# Method")[0]
    assert f"1 is {verdict}" in abstract
    assert f"AES-128-{mode.upper()} ranks first" in abstract


def test_a_users_paper_says_nothing_about_the_published_studies(tmp_path):
    paper = stored(tmp_path, study={"title": "Our scans"})
    text = words(paper, tmp_path)
    assert front.title(paper) == "Our scans"
    assert "The controls passed" in text
    assert not re.search(r"replicat|published (claim|stud|compar)|the papers", text, re.IGNORECASE)


def test_page_one_has_the_warnings(tmp_path):
    paper = stored(tmp_path, effort="smoke", steal=0.2, noise=1.0, rounds=3)
    page = words(paper, tmp_path).partition("# Method")[0]
    assert "for tests only" in page
    assert "The controls failed" in page
    assert "Steal time was 20%" in page


def test_an_own_cipher_is_self_checked_and_its_language_is_pointed_out(tmp_path):
    paper = stored(tmp_path, study={"backends": ["cryptography", "pycryptodome"]})
    backends = paper.own[0].backends
    backends["pycryptodome"] = backends["pycryptodome"].model_copy(update={"own_cipher": True})
    summary = paper.tables["summary"]
    summary.loc[summary["backend"] == "pycryptodome", "witness"] = "none"
    page = words(paper, tmp_path).partition("# Method")[0]
    assert "self-checked" in page
    assert "beside compiled libraries" in page
    for name, *_ in paper.printed["mine-time"].rows:
        assert name.endswith("†") == ("pycryptodome" in name)


def test_rounds_that_were_added_or_set_apart_are_reported(tmp_path):
    study = {"claims": [GCM_WINS]}
    paper = stored(tmp_path, study=study, truth=favouring("gcm"), cpu=lambda n: f"CPU {n > 8}")
    first = paper.tables["claims"].assign(verdict="inconclusive", rounds=3)
    paper.tables["claims_first_planned"] = first
    words(paper, tmp_path)
    assert paper.printed["first-planned"].rows == [["gcm-wins", "3", "inconclusive", "reproduced"]]
    assert ["mine", "CPU True", "2"] in [row[:3] for row in paper.printed["other-machines"].rows]


def sizes(*counts):
    return {"inputs": [{"kind": "random", "sizes": counts}]}


ONE = {"ciphers": ["aes-128-gcm"], "operations": ["encrypt"]}
SHAPES = {
    "one cell": ONE | sizes(64),
    "one empty input": sizes(0),
    "an empty input among others": sizes(0, 1, 64),
    "no comparisons": {"compare": []},
    "nothing timed": {"timing": [], "experiments": ["size"], "claims": [GCM_WINS]},
    "every factor": {
        "backends": ["openssl", "nettle"],
        "timing": ["one-shot", "steady"],
        "hardware_aes": [True, False],
        "aad_bytes": [0, 16],
        "tag_bytes": [12, 16],
        "compare": ["algorithm", "input", "timing", "hardware_aes", "aad_bytes", "tag_bytes"],
    },
    "thousands of cells": sizes(*range(16, 2016, 16))
    | {"ciphers": [{"cipher": "aes", "modes": ["cbc", "ctr", "gcm"]}], "compare": ["mode"]},
}


def test_a_study_of_any_shape_gets_a_bounded_section_whose_figures_can_be_drawn(tmp_path):
    figures = {}
    for name, study in SHAPES.items():
        paper = stored(tmp_path / name, study=study, rounds=3)
        text = words(paper, tmp_path)
        assert not re.search(r"\b(nan|None|inf)\b|<NA>", text), name
        assert set(re.findall(r"@((?:fig|tbl|sec)-[\w-]*\w)", text)) <= set(
            re.findall(r"\{#([\w-]+)", text)
        ), name
        assert max(len(table.rows) for table in paper.printed.values()) <= MOST_ROWS
        assert ("mine-time" in paper.figures) == (name != "nothing timed")
        figures |= {f"{name} {n}": spec for n, spec in paper.figures.items() if n == "mine-time"}
    drawing.draw(figures, tmp_path / "figures", [])
    for name in figures:
        assert "mark-symbol role-mark" in (tmp_path / "figures" / f"{name}.svg").read_text("utf-8")


def test_a_figure_of_times_has_one_mark_for_each_cell(tmp_path):
    paper = stored(tmp_path)
    words(paper, tmp_path)
    drawing.draw({"time": paper.figures["mine-time"]}, tmp_path / "figures", [])
    svg = (tmp_path / "figures" / "time.svg").read_text("utf-8")
    marks = "".join(re.findall(r'class="mark-symbol role-mark.*?</g>', svg))
    assert marks.count("<path") == len(paper.section("mine").cells())


def test_every_experiment_reports_what_it_found(tmp_path):
    Image.new("RGB", (32, 32), "teal").save(tmp_path / "flat.png")
    study = {
        "backends": ["openssl"],
        "ciphers": ["aes-128-gcm", "aes-128-ecb"],
        "inputs": [{"path": "flat.png", "pixels": True}],
        "timing": [],
        "experiments": [name for name in EXPERIMENTS if name != "naive"],
    }
    (tmp_path / "mine.yaml").write_text(json.dumps(study))
    succeeded(reproduce(tmp_path, "studies=mine.yaml", "rounds=2", until="tables"))
    results = tmp_path / "results"
    paper = Paper(Store(results / "raw").read_run(), tables.read(results))
    text = words(paper, tmp_path)
    assert {f"mine-{name}" for name in study["experiments"]} <= set(paper.printed)
    assert "Every flip was detected in AES-128-GCM." in text
    assert "More blocks repeat than chance explains in AES-128-ECB," in text
    drawing.draw(paper.figures, tmp_path / "figures", [])
    assert (tmp_path / "figures" / "mine-leakage.svg").read_text("utf-8").count("<image") == 3


def test_libraries_and_tools_name_the_fastest_from_the_data(tmp_path):
    def truth(cell):
        favoured = cell.cipher == "gpg" or (cell.backend, cell.mode) == ("nettle", "eax")
        return plausible_ns(cell) / (100 if favoured else 1)

    paper = stored(tmp_path, "libraries", "tools", effort="smoke", rounds=3, truth=truth)
    text = words(paper, tmp_path)
    assert "MB/s, for AES-128-EAX on nettle" in text
    assert re.search(r"runs from [\d.]+ ns for gpg", text)


@pytest.mark.parametrize("source", ["{{ missing }}", "{{ nothing }}", "{{ undefined }}"])
def test_a_variable_without_a_value_stops_the_build(tmp_path, source):
    (tmp_path / "section.qmd").write_text(source)
    with pytest.raises(CipherbenchError, match=r"manuscript/section\.qmd"):
        Paper(None, {}, tmp_path).fill("section", nothing=None, undefined=float("nan"))


@pytest.mark.parametrize(
    ("value", "printed"),
    [(999.6, "1,000"), (12345, "12,300"), (0, "0"), (-0.012345, "−0.0123"), (2e-9, "2.00×10⁻⁹")],
)
def test_numbers_have_three_significant_digits(value, printed):
    assert numbers.number(value) == printed
