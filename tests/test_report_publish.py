"""The paper as it is published: real Quarto, on stored runs with made-up times."""

import csv
import html
import json
import re
from datetime import UTC, datetime

import pytest

from cipherbench import layout
from cipherbench.errors import CipherbenchError
from cipherbench.planning.resolved import Prose
from cipherbench.report import drawing, explorer, theme
from cipherbench.report.document import Paper
from cipherbench.report.paper import publish
from cipherbench.report.quarto import Quarto
from reading import downloaded, opened, pdf_text, read_with, settle
from synthetic import analysed, write_raw

MARKS = """= "q" it's $x$ #emph[a] @b {c} <script>alert(1)</script> {{< env HOME >}} \\d `e` *f*"""
SCRIPTS = ["Ελληνικά", "Кириллица", "加密"]
ARABIC = "تشفير"
FILES = [
    "-a $b #c @d {e} 'f'.bin",
    "={{< env HOME >}}<script>.bin",
    f"{' '.join(SCRIPTS)} {ARABIC}",
]
PROSE = """We **agree** with earlier work [@own2020] that $t = a + bn$.[^1]

<script>alert(2)</script> {{< env HOME >}} `{{< env HOME >}}` `#panic()`{=typst}
![picture](/etc/passwd) [link](javascript:alert(3)) $\\text{{{< env HOME >}}}$

```{=html}
<script>alert(4)</script>
```

```
{{< include /etc/passwd >}}
```

---
include-in-header: /etc/passwd
---

[^1]: A footnote.
"""
DATE = datetime(2026, 1, 1, tzinfo=UTC)
BIBLIOGRAPHY = "@misc{own2020, title={Cited <script>alert(5)</script> work}, year={2020}}"


@pytest.fixture(scope="module")
def stored(tmp_path_factory):
    folder = tmp_path_factory.mktemp("study")
    for place, name in enumerate(FILES):
        (folder / name).write_bytes(bytes([place]) * 64)
    study = {
        "title": f"{MARKS} {' '.join(SCRIPTS)} {ARABIC}",
        "backends": ["cryptography"],
        "ciphers": ["aes-128-gcm", "aes-128-cbc"],
        "operations": ["encrypt"],
        "inputs": [{"path": name} for name in FILES],
        "claims": [
            {
                "id": "odd",
                "statement": f"- {MARKS}",
                "parts": [{"a": {"mode": "gcm"}, "b": {"mode": "cbc"}, "ratio": "faster"}],
            }
        ],
    }
    (folder / "my study.yaml").write_text(json.dumps(study, ensure_ascii=False), "utf-8")
    store = write_raw(folder / "results", folder / "my study.yaml")
    run = store.read_run()
    written = {
        "authors": ("# The <b>lab</b>",),
        "prose": (Prose(title="1. @Notes {#x}", markdown=PROSE, place="before"),),
        "bibliography": BIBLIOGRAPHY,
    }
    studies = tuple(s if s.built_in else s.model_copy(update=written) for s in run.studies)
    return run.model_copy(update={"studies": studies}), analysed(store)


@pytest.fixture(scope="module")
def results(stored, tmp_path_factory):
    folder = tmp_path_factory.mktemp("published")
    (folder / "figures").mkdir()
    (folder / "figures" / "stale.svg").touch()
    publish(*stored, folder)
    return folder


def squeezed(text):
    """Without what the breaking of lines adds or takes away."""
    return re.sub(r"[\s\u00ad-]", "", text)


def test_a_users_text_stays_text_in_the_pdf(results):
    text = squeezed(pdf_text(results / "paper.pdf"))
    for expected in (MARKS, *SCRIPTS, *FILES[:2], "# The <b>lab</b>", "1. @Notes {#x}"):
        assert squeezed(expected) in text
    assert "<script>alert(2)</script>" in text
    assert text.startswith(squeezed(MARKS))
    assert "Afootnote" in text
    assert "Cited<script>" in text
    assert "root:" not in text
    assert "/home" not in text


def test_every_script_has_a_font_of_ours(results):
    fonts = read_with('pdffonts "$FILE"', results / "paper.pdf")
    assert "NotoSansCJK" in fonts
    assert "DejaVuSans " in fonts or "DejaVuSans-" in fonts


def test_a_users_text_stays_text_in_the_page(results):
    page = (results / "paper.html").read_text("utf-8").partition('id="explorer-data"')[0]
    assert not re.search(r"<script[^>]*>\s*alert|href=\"javascript|<b>lab|root:|/home", page)
    text = squeezed(html.unescape(re.sub(r"<[^>]+>", "", page)))
    for expected in (MARKS, *SCRIPTS, ARABIC, *FILES, "<script>alert(4)</script>"):
        assert squeezed(expected) in text
    assert "<strong>agree</strong>" in page
    assert 'href="#ref-own2020"' in page
    assert "<math" in page


def test_a_users_text_stays_text_in_figures_and_latex(results):
    drawn = "".join(svg.read_text("utf-8") for svg in results.glob("figures/*.svg"))
    assert "<script" not in drawn
    lettering = html.unescape(re.sub(r"<[^>]+>", "", drawn))
    assert all(name in lettering for name in (MARKS, *FILES))
    latex = next(results.glob("tables/paper/*-claims.tex")).read_text("utf-8")
    assert r"\$x\$ \#emph{[}a{]} @b \{c\} \textless{}script" in latex
    assert r"\textbackslash{}d" in latex


def test_other_scripts_are_drawn_in_figures(tmp_path):
    quarto = Quarto(tmp_path, layout.MANUSCRIPT / "style", DATE)
    figures = {
        str(place): {"data": {"values": [{}]}, "mark": {"type": "text", "text": word}}
        | {"config": theme.CONFIG, "width": 80, "view": {"stroke": None}}
        for place, word in enumerate(["加", "密", "ت", "ش", "λ", "ж", " "])
    }
    drawing.draw(figures, tmp_path / "figures", quarto.fonts())
    # A missing letter would be blank like the space, or the same box as another.
    assert len({png.read_bytes() for png in tmp_path.glob("figures/*.png")}) == len(figures)


def test_the_page_loads_nothing(results):
    page = (results / "paper.html").read_text("utf-8").partition('id="explorer-data"')[0]
    tags = re.findall(r"<(?:img|script|link|iframe)\b[^>]*", page)
    sources = [found for tag in tags for found in re.findall(r'(?:src|href)="([^"]*)', tag)]
    assert sources
    assert all(source.startswith("data:") for source in sources)


def test_a_users_text_stays_text_in_the_explorer(results):
    with opened(results / "paper.html") as page:
        assert set(FILES) <= set(page.locator("#rows td").all_text_contents())
        page.press("#chart", "ArrowRight")
        assert any(name in page.text_content("#tooltip") for name in FILES)
        saved = downloaded(page, page.locator("#download").click).decode()
        inputs = {row["input"] for row in csv.DictReader(saved.splitlines())}
        assert {f"'{FILES[0]}", f"'{FILES[1]}", FILES[2]} <= inputs
        page.get_by_role("link", name=f"- {MARKS}").click()
        page.wait_for_selector("#claim")
        settle(page)
        assert MARKS in page.text_content("#claim")
        assert page.locator("#rows tbody tr").count() == len(FILES)


def test_a_table_that_is_too_large_for_the_page_is_left_out_and_named(
    stored, results, tmp_path, monkeypatch
):
    monkeypatch.setattr(explorer, "MOST_TABLE_BYTES", 3000)
    bare = (results / "paper.html").read_text("utf-8").rpartition("<style>")[0] + "</body>"
    (tmp_path / "page.html").write_text(explorer.added(bare, Paper(*stored), drawing.vega_script()))
    with opened(tmp_path / "page.html") as page:
        assert re.search(r"Too large for this page: .*comparisons", page.inner_text("#explorer"))


def test_every_figure_and_table_comes_in_each_format_and_none_is_stale(results):
    for folder, suffixes in (
        ("figures", {".pdf", ".svg", ".png"}),
        ("tables/paper", {".tex", ".md"}),
    ):
        files = list((results / folder).iterdir())
        assert files
        assert {file.name for file in files} == {f.stem + s for f in files for s in suffixes}
    assert not (results / "figures" / "stale.svg").exists()


def test_a_rebuild_elsewhere_gives_the_same_bytes(stored, results, tmp_path, monkeypatch):
    monkeypatch.setenv("CIPHERBENCH_CACHE", str(layout.cache()))
    monkeypatch.setenv("HOME", "/nonexistent")
    monkeypatch.setattr(drawing, "MOST_PROCESSES", 1)
    monkeypatch.setenv("TZ", "Asia/Tokyo")
    publish(*stored, tmp_path)
    for pattern in ("paper.*", "tables/paper/*", "figures/*.svg", "figures/*.png"):
        for file in results.glob(pattern):
            assert file.read_bytes() == (tmp_path / file.relative_to(results)).read_bytes(), file


def test_an_unresolved_reference_or_citation_stops_the_build(tmp_path):
    quarto = Quarto(tmp_path, layout.MANUSCRIPT / "style", DATE)
    with pytest.raises(CipherbenchError, match=r"fig-gone.*nobody"):
        quarto.render("Title", "See @fig-gone and [@nobody].", BIBLIOGRAPHY)
