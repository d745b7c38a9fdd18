"""Puts the sections in order, and publishes the paper with its figures and tables."""

import importlib
import importlib.util
import tempfile
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from types import ModuleType

import pandas as pd

from cipherbench.analysis.tables import csv_files
from cipherbench.files import atomic, write_text
from cipherbench.planning.config import CONTROLS
from cipherbench.planning.effort import EFFORTS
from cipherbench.planning.resolved import Run
from cipherbench.report import drawing, explorer
from cipherbench.report.document import Paper, Section
from cipherbench.report.findings import Findings
from cipherbench.report.quarto import Quarto
from cipherbench.report.replications import discussion
from cipherbench.report.sections import (
    appendices,
    backends,
    background,
    controls,
    front,
    recommendations,
    reproducing,
    study,
)
from cipherbench.report.text import Markdown, blocks


def publish(run: Run, tables: dict[str, pd.DataFrame], results: Path) -> None:
    """Nothing under `results` changes unless the whole paper could be made."""
    paper = Paper(run, tables)
    with (
        tempfile.TemporaryDirectory(prefix="cipherbench-paper-") as private,
        ThreadPoolExecutor() as meanwhile,
    ):
        vega = meanwhile.submit(drawing.vega_script)
        quarto = Quarto(Path(private), paper.sources / "style", paper.date)
        manuscript = compose(paper, quarto)
        drawing.draw(paper.figures, quarto.folder / "figures", quarto.fonts())
        pdf, page = quarto.render(front.title(paper), manuscript, _bibliography(paper))
        explorable = explorer.added(page.read_text("utf-8"), paper, vega.result())
        figures = {file.name: file.read_bytes() for file in quarto.folder.glob("figures/*")}
        _replace(results / "figures", figures)
        _write_tables(paper, results / "tables")
        with atomic(results / pdf.name) as draft:
            draft.write_bytes(pdf.read_bytes())
        write_text(results / page.name, explorable)


def compose(paper: Paper, quarto: Quarto) -> Markdown:
    """The manuscript's source. Its figures and tables collect in `paper`."""
    prose = defaultdict(list)
    for each in (each for own in paper.own for each in own.prose):
        prose[each.place].append((each.title, quarto.defused(each.markdown)))
    studies = [each for each in paper.run.studies if each.name != CONTROLS]
    first = [*paper.own, *paper.replicated]
    rounds, findings = paper.rows("rounds"), Findings.of(paper)
    article = paper.fill(
        "paper",
        front=front.write(paper, findings, [markdown for _, markdown in prose["abstract"]]),
        before=prose["before"],
        after=prose["after"],
        own=paper.own,
        findings=findings,
        background="" if paper.own else background.write(paper),
        replicated=[Markdown(f"@{paper.section(each.name).label}") for each in paper.replicated],
        names=[each.name for each in studies],
        margins=[f"{100 * each.margin:g}%" for each in studies or paper.run.studies],
        passes=EFFORTS[paper.run.effort].passes,
        gates=paper.rows("gates"),
        rounds=rounds[rounds["pooled"]],
        controls=controls.write(paper),
        studies=[_study(paper.section(each.name)) for each in first],
        backends=backends.write(paper),
        discussion=discussion.write(paper),
        surveys=[_study(paper.section(each.name)) for each in studies if each not in first],
        recommendations="" if paper.own else recommendations.write(paper, findings.choices),
        reproducing=reproducing.write(paper, findings.reference),
    )
    return blocks([article, appendices.write(paper, article)])


def _study(section: Section) -> Markdown:
    name = section.study.name.replace("-", "_")
    own = section.study.built_in and (
        _module(f"replications.{name}") or _module(f"sections.{name}")
    )
    return Markdown((own or study).write(section))


def _module(name: str) -> ModuleType | None:
    path = f"{__package__}.{name}"
    return importlib.import_module(path) if importlib.util.find_spec(path) else None


def _bibliography(paper: Paper) -> str:
    """Only what is cited gets printed. A user's entry comes last, and so wins a shared key."""
    ours = [file.read_text("utf-8") for file in sorted(paper.sources.rglob("*.bib"))]
    return "\n".join([*ours, *(each.bibliography for each in paper.run.studies)])


def _write_tables(paper: Paper, folder: Path) -> None:
    files = {f"{name}.tex": table.latex() for name, table in paper.printed.items()}
    files |= {f"{name}.md": table.markdown() for name, table in paper.printed.items()}
    _replace(folder / "paper", {name: text.encode() for name, text in files.items()})
    for name, text in csv_files(paper.contributed).items():
        write_text(folder / f"{name}.csv", text)


def _replace(folder: Path, files: dict[str, bytes]) -> None:
    for name, content in files.items():
        with atomic(folder / name) as draft:
            draft.write_bytes(content)
    for stale in folder.glob("*"):
        if stale.name not in files and stale.is_file():
            stale.unlink()
