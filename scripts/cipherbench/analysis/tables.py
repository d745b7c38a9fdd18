"""Every table of a run, and how tables are written and read back."""

import importlib
import shutil
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

import pandas as pd

from cipherbench.analysis import claims, controls, models, provenance, timing, tools
from cipherbench.analysis.data import StudyData
from cipherbench.analysis.parts import Measure
from cipherbench.files import atomic, write_text
from cipherbench.planning.config import CONTROLS
from cipherbench.planning.resolved import Run

Tables = dict[str, pd.DataFrame]
ALWAYS = ("summary", "comparisons", "claims", "skipped")
"""Written even with no rows. Any other table is written if it has some."""


def analyse(run: Run, studies: Sequence[StudyData]) -> Tables:
    pieces = defaultdict(list)
    for data in studies:
        for name, table in _study_tables(data).items():
            pieces[name].append(table)
    tables = {
        name: pd.concat([t for t in found if len(t)] or found[:1], ignore_index=True)
        for name, found in pieces.items()
    }
    tables["libraries"] = provenance.libraries(studies)
    tables["warnings"] = provenance.warnings(run, studies, tables["controls"])
    return tables


def _study_tables(data: StudyData) -> Tables:
    summary, comparisons = timing.summary(data), timing.comparisons(data)
    tables = {
        "summary": summary,
        "comparisons": comparisons,
        "skipped": timing.skipped(data),
        "groups": _groups(data),
        "rankings": timing.rankings(data, summary, comparisons),
        "fits": models.fits(data, summary),
        "effects": models.effects(data, summary),
        "tools": tools.tools(data, summary),
        "claims_by_backend": claims.claims_by_backend(data),
        "rounds": provenance.rounds(data),
        "corpus": provenance.corpus(data),
        "gates": provenance.gates(data),
    }
    if data.study.name == CONTROLS:
        tables["controls"] = controls.controls(data, summary, comparisons)
    measures: dict[tuple[str, str], dict[str, Measure]] = {}
    for name in (name for name in data.observations if name != "naive"):
        own_tables, own = importlib.import_module(f"{__package__}.experiments.{name}").analyse(data)
        tables |= own_tables
        measures |= {(name, measure): by_cell for measure, by_cell in own.items()}
    tables["claims"], tables["claim_parts"] = claims.claims(data, measures)
    if data.gate and (planned := data.gate.rounds_planned) < max(r.number for r in data.rounds):
        first = data.with_rounds([r for r in data.rounds if r.number <= planned])
        tables["claims_first_planned"] = claims.claims(first, measures)[0].assign(rounds=planned)
        tables["comparisons_first_planned"] = timing.comparisons(first).assign(rounds=planned)
    if apart := [
        timing.summary(data.with_rounds(rounds)).assign(cpu=rounds[0].provenance.machine.cpu)
        for rounds in data.set_apart
    ]:
        tables["other_machines"] = pd.concat(apart)
    return tables


def _groups(data: StudyData) -> pd.DataFrame:
    study = data.study
    rows = [
        (study.name, group.name, study.cells[place].id)
        for group in study.groups
        for place in group.cells
        if place not in study.skipped
    ]
    return pd.DataFrame(rows, columns=["study", "group", "cell"])


def write(tables: Tables, results: Path) -> None:
    """As CSV for people, and as Parquet, with every digit and no escaping, for the paper."""
    exact = results / "work" / "tables"
    shutil.rmtree(exact, ignore_errors=True)
    shutil.rmtree(results / "tables", ignore_errors=True)
    for name, table in tables.items():
        with atomic(exact / f"{name}.parquet") as draft:
            table.to_parquet(draft, index=False)
    for name, text in csv_files(tables).items():
        write_text(results / "tables" / f"{name}.csv", text)


def read(results: Path) -> Tables:
    files = sorted((results / "work" / "tables").glob("[a-z]*.parquet"))
    return {file.stem: pd.read_parquet(file) for file in files}


def csv_files(tables: Tables) -> dict[str, str]:
    """The text of those that are for people. A column of bytes is a picture, for the paper."""
    return {
        name: csv_text(table)
        for name, table in tables.items()
        if name in ALWAYS or (len(table) and not any(isinstance(v, bytes) for v in table.iloc[0]))
    }


def csv_text(table: pd.DataFrame) -> str:
    """Text that a spreadsheet would run as a formula gets an apostrophe in front."""
    safe = table.copy()
    for name in table.select_dtypes(include=["object", "string"]):
        risky = table[name].map(lambda v: isinstance(v, str) and v.startswith(tuple("=+-@\t\r")))
        if risky.any():
            safe[name] = table[name].mask(risky, "'" + table[name].astype(str))
    return safe.to_csv(index=False, float_format="%.6g", lineterminator="\n")
