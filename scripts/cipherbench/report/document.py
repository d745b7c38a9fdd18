"""A paper while it is put together: its tables, its figures, and its sources filled in."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property
from pathlib import Path
from typing import Any

import altair as alt
import jinja2
import pandas as pd

from cipherbench import layout
from cipherbench.errors import CipherbenchError
from cipherbench.files import slug
from cipherbench.planning.resolved import ResolvedStudy, Run
from cipherbench.report import numbers, text, theme
from cipherbench.report.charts import Chart
from cipherbench.report.text import Markdown, escape
from cipherbench.report.typesetting import Table

MOST_ROWS = 40


@dataclass(frozen=True)
class Exhibit:
    """A figure or a table. One with nothing to show is false, and prints as nothing."""

    label: str
    markup: Markdown = field(default_factory=Markdown)

    def __bool__(self) -> bool:
        return bool(self.markup)

    @property
    def ref(self) -> Markdown:
        return Markdown(f"@{self.label}")


@dataclass
class Paper:
    run: Run
    tables: dict[str, pd.DataFrame]
    sources: Path = layout.MANUSCRIPT
    reference: Path = layout.REFERENCE
    figures: dict[str, dict[str, Any]] = field(default_factory=dict)
    """Vega-Lite specifications by name."""
    printed: dict[str, Table] = field(default_factory=dict)
    derived: dict[str, list[pd.DataFrame]] = field(default_factory=dict)
    appended: list[Exhibit] = field(default_factory=list)
    """Those that the sections have left to the appendix."""

    @property
    def contributed(self) -> dict[str, pd.DataFrame]:
        return {name: pd.concat(frames) for name, frames in self.derived.items()}

    @property
    def own(self) -> list[ResolvedStudy]:
        """The user's studies. With any, the paper is the user's."""
        return [study for study in self.run.studies if not study.built_in]

    @property
    def replicated(self) -> list[ResolvedStudy]:
        """The built-in studies that repeat a published one."""
        known = {file.stem for file in self.sources.glob("published/*.yaml")}
        return [study for study in self.run.studies if study.built_in and study.name in known]

    @property
    def date(self) -> datetime:
        """Of the last round, so that a rebuild has the same."""
        return datetime.fromisoformat(self.rows("rounds")["started"].max())

    def rows(self, table: str) -> pd.DataFrame:
        """A table of the analysis; empty, and without columns, if this run has none such."""
        return self.tables.get(table, pd.DataFrame())

    def section(self, study: str) -> "Section":
        return Section(self, self.run.study(study))

    def figure(self, name: str, chart: Chart | None, caption: str) -> Exhibit:
        if chart is None:
            return Exhibit(f"fig-{name}")
        with alt.data_transformers.disable_max_rows():
            spec = chart.to_dict(validate=False) | {"config": theme.CONFIG}
        _claim(self.figures, name, spec)
        if spec.get("usermeta", {}).get("cut"):
            caption = _extended(caption, "There is room for only some; the CSV tables have all.")
        image = f"![{escape(caption)}](figures/{name}.svg){{#fig-{name}}}"
        return Exhibit(f"fig-{name}", Markdown(image))

    def table(
        self,
        name: str,
        frame: pd.DataFrame,
        caption: str,
        csv: str = "",
        most: int = MOST_ROWS,
        links: Sequence[str] = (),
    ) -> Exhibit:
        """The columns' names are the header. `csv` names the table that has all the rows."""
        if frame.empty:
            return Exhibit(f"tbl-{name}")
        if len(frame) > most:
            rest = f"; tables/{csv}.csv has all" if csv else ""
            caption = _extended(caption, f"The first {most} of {len(frame):,} rows{rest}.")
        table = Table.of(frame.head(most), caption, links[:most])
        _claim(self.printed, name, table)
        markup = f"::: {{#tbl-{name}}}\n{table.markup()}\n\n{escape(caption)}\n:::"
        return Exhibit(f"tbl-{name}", Markdown(markup))

    def contribute(self, table: str, frame: pd.DataFrame) -> None:
        """Add rows to `results/tables/TABLE.csv`, a table that the analysis does not make."""
        if table in self.tables:
            raise ValueError(f"the analysis already has a table '{table}'")
        self.derived.setdefault(table, []).append(frame)

    def fill(self, source: str, /, **variables: object) -> Markdown:
        """`manuscript/SOURCE.qmd` with its variables filled in."""
        try:
            template = self._templates.get_template(f"{source}.qmd")
            return Markdown(template.render({"run": self.run} | variables))
        except jinja2.TemplateError as error:
            raise CipherbenchError(f"manuscript/{source}.qmd: {error}.") from None

    @cached_property
    def _templates(self) -> jinja2.Environment:
        templates = jinja2.Environment(
            loader=jinja2.FileSystemLoader(self.sources),
            undefined=jinja2.StrictUndefined,
            finalize=_placed,
            # Jinja's own mark for a comment is Quarto's for a label.
            comment_start_string="<!--",
            comment_end_string="-->",
            keep_trailing_newline=True,
            trim_blocks=True,
        )
        formats = numbers.number, numbers.whole, numbers.percent, numbers.duration, numbers.size
        grammar = text.listing, text.counted, text.tally
        templates.filters |= {f.__name__: f for f in (*formats, *grammar)}
        templates.filters |= {"markup": Markdown, "appendix": self._append}
        return templates

    def _append(self, exhibits: Exhibit | list[Exhibit]) -> list[Exhibit]:
        """What is left to print in place. A user's paper is short, and keeps everything there."""
        each = [exhibits] if isinstance(exhibits, Exhibit) else exhibits
        if self.own:
            return each
        self.appended += filter(None, each)
        return []


@dataclass(frozen=True)
class Section:
    """One study's share of the paper. The names of its exhibits begin with the study's."""

    paper: Paper
    study: ResolvedStudy

    @property
    def label(self) -> str:
        return f"sec-{self._named('study')}"

    def rows(self, table: str, group: str | None = None) -> pd.DataFrame:
        """The study's rows of a table, or those of one of its groups."""
        rows = self.paper.rows(table)
        if "study" not in rows:
            return rows
        rows = rows[rows["study"] == self.study.name]
        if group is None:
            return rows
        if "group" in rows:
            return rows[rows["group"] == group]
        members = [c for g in self.study.groups if g.name == group for c in g.cells]
        ids = {self.study.cells[place].id for place in members}
        keys = ["cell"] if "cell" in rows else ["a", "b"]
        return rows[rows[keys].isin(ids).all(axis=1)]

    def cells(self, group: str | None = None) -> pd.DataFrame:
        """Rows of `summary`: a group's, or all but those that repeat claims on other backends."""
        cells = self.rows("summary", group)
        return cells if group else cells[~cells["across_backends"].astype(bool)]

    def figure(self, name: str, chart: Chart | None, caption: str) -> Exhibit:
        return self.paper.figure(self._named(name), chart, caption)

    def table(
        self,
        name: str,
        frame: pd.DataFrame,
        caption: str,
        csv: str = "",
        most: int = MOST_ROWS,
        links: Sequence[str] = (),
    ) -> Exhibit:
        return self.paper.table(self._named(name), frame, caption, csv, most, links)

    def fill(self, source: str, /, **variables: object) -> Markdown:
        own = {"study": self.study, "label": Markdown(self.label)}
        return self.paper.fill(source, **own | variables)

    def _named(self, name: str) -> str:
        return f"{slug(self.study.name)}-{slug(name)}"


def _placed(value: object) -> Markdown:
    if isinstance(value, Exhibit):
        return Markdown(f"\n{value.markup}\n")
    if isinstance(value, jinja2.Undefined | str | int):
        return escape(value)
    if isinstance(value, Iterable):
        return text.blocks(map(_placed, value))
    if value is None or value != value:  # NaN alone differs from itself
        raise jinja2.UndefinedError(f"a variable is {value}")
    return escape(numbers.number(value))


def _extended(caption: str, sentence: str) -> str:
    if isinstance(caption, Markdown):
        return Markdown(f"{caption} {escape(sentence)}")
    return f"{caption} {sentence}"


def _claim(register: dict[str, Any], name: str, content: object) -> None:
    if name in register:
        raise ValueError(f"two exhibits are named '{name}'")
    register[name] = content
