"""One table of strings, set as Typst, HTML, LaTeX and Markdown."""

import html
import re
import textwrap
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import pandas as pd

from cipherbench.report.numbers import MISSING, number, whole
from cipherbench.report.text import Markdown, printable
from cipherbench.report.theme import TINTS

LINE_LETTERS = 115
_NUMERIC = re.compile(r"[−±<]?[\d∞][^A-Za-z]*(to [^A-Za-z]*)?(\u00a0\w+)?")
_DECIMAL = re.compile(r"[−±]?[\d,]+(\.\d+)?")
_LATEX = {mark: f"\\{mark}" for mark in "#$%&_{}"} | {
    "\\": r"\textbackslash{}",
    "^": r"\textasciicircum{}",
    "~": r"\textasciitilde{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    '"': r"\textquotedbl{}",
    "[": "{[}",
    "]": "{]}",
    "*": "{*}",
    "−": "$-$",
    "∞": r"$\infty$",
    "\u00a0": "~",
}
_RAISED = "⁻⁰¹²³⁴⁵⁶⁷⁸⁹"


@dataclass(frozen=True)
class Table:
    header: list[str]
    rows: list[list[str]]
    caption: str
    links: Sequence[str] = ()
    """In the page, where each row's first cell leads."""

    @classmethod
    def of(cls, frame: pd.DataFrame, caption: str, links: Sequence[str] = ()) -> "Table":
        rows = [list(map(_shown, row)) for row in frame.astype(object).to_numpy()]
        return cls(list(map(printable, frame.columns)), rows, printable(caption), links)

    @cached_property
    def numeric(self) -> list[bool]:
        return [
            all(cell in ("", MISSING) or _NUMERIC.fullmatch(cell) for cell in column)
            for column in zip(*self.rows, strict=True)
        ]

    @cached_property
    def _widths(self) -> list[int]:
        return [max(map(len, column)) for column in zip(*self.rows, strict=True)]

    def markup(self) -> Markdown:
        """Raw blocks: Quarto's filters take milliseconds for each cell of a Markdown table."""
        return Markdown(f"```{{=typst}}\n{self._typst()}\n```\n\n```{{=html}}\n{self._html()}\n```")

    def latex(self) -> str:
        columns = "".join(
            "r" if right else "X" if width > 30 else "l"
            for right, width in zip(self.numeric, self._widths, strict=True)
        )
        kind, width = ("tabularx", r"{\linewidth}") if "X" in columns else ("tabular", "")
        header, *rows = (" & ".join(map(_latex, r)) + r" \\" for r in (self.header, *self.rows))
        lines = [
            r"% Needs \usepackage{booktabs,tabularx}, and XeLaTeX or LuaLaTeX for other scripts.",
            *(r"\begin{table}", r"\centering\footnotesize", rf"\caption{{{_latex(self.caption)}}}"),
            *(rf"\begin{{{kind}}}{width}{{{columns}}}", r"\toprule", header, r"\midrule", *rows),
            *(r"\bottomrule", rf"\end{{{kind}}}", r"\end{table}", ""),
        ]
        return "\n".join(lines)

    def markdown(self) -> str:
        rule = ["--:" if right else ":--" for right in self.numeric]
        header, *rows = (list(map(_backslashed, row)) for row in (self.header, *self.rows))
        lines = [f"| {' | '.join(row)} |" for row in (header, rule, *rows)]
        return "\n".join([*lines, "", f"Table: {_backslashed(self.caption)}", ""])

    def _padded(self) -> list[list[tuple[str, str]]]:
        """Each cell with the invisible digits that put its decimal point under the others."""
        columns = []
        for column in zip(*self.rows, strict=True):
            found = [_DECIMAL.fullmatch(cell) for cell in column]
            longest = max((len(each[1] or "") for each in found if each), default=0)
            zeros = ".".ljust(longest, "0")[:longest]
            pads = [zeros[len(each[1] or "") :] if each else "" for each in found]
            columns.append(list(zip(column, pads, strict=True)))
        return [list(row) for row in zip(*columns, strict=True)]

    def _narrow_header(self) -> list[str]:
        """In a full table, headings over numbers wrap, or Typst would squeeze the text instead."""
        widths = self._widths
        if sum(map(max, widths, map(len, self.header))) + 2 * len(widths) < LINE_LETTERS:
            return self.header
        return [
            textwrap.fill(text, max(width, 10), break_long_words=False) if right else text
            for text, width, right in zip(self.header, widths, self.numeric, strict=True)
        ]

    def _typst(self) -> str:
        def cell(text: str, pad: str) -> str:
            if text in TINTS:
                return f'tinted("{text}", "{TINTS[text]}")'
            return f'padded("{text}", "{pad}")' if pad else _typst_string(text)

        sides = "".join("right, " if right else "left, " for right in self.numeric)
        header = "".join(f"{_typst_string(text)}, " for text in self._narrow_header())
        rows = "\n".join("".join(f"{cell(*each)}, " for each in row) for row in self._padded())
        return f"#ruled(({sides}), ({header}),\n{rows})"

    def _html(self) -> str:
        def cell(tag: str, text: str, pad: str, right: bool, link: str) -> str:
            content = html.escape(text).replace("{", "&#123;").replace("`", "&#96;")
            if text in TINTS:
                content = f'<span class="tinted" style="background:{TINTS[text]}">{text}</span>'
            if link:
                content = f'<a href="{html.escape(link)}">{content}</a>'
            attributes = (' class="number"' if right else "") + (f' data-pad="{pad}"' * bool(pad))
            return f"<{tag}{attributes}>{content}</{tag}>"

        def row(tag: str, cells: list[tuple[str, str]], link: str = "") -> str:
            each = (
                cell(tag, *content, self.numeric[place], "" if place else link)
                for place, content in enumerate(cells)
            )
            return f"<tr>{''.join(each)}</tr>"

        head = row("th", [(text, "") for text in self.header])
        links = self.links or [""] * len(self.rows)
        body = "\n".join(row("td", *each) for each in zip(self._padded(), links, strict=True))
        return f"<table><thead>{head}</thead><tbody>\n{body}\n</tbody></table>"


def _shown(value: object) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, int):
        return whole(value)
    return printable(value) if isinstance(value, str) else number(value)


def _typst_string(text: str) -> str:
    return '"' + re.sub(r'["\\{`<\n]', lambda mark: f"\\u{{{ord(mark[0]):x}}}", text) + '"'


def _latex(text: str) -> str:
    plain = text.translate(str.maketrans(_LATEX)).replace("--", "-{}-")
    lowered = str.maketrans(_RAISED, "-0123456789")
    return re.sub(f"[{_RAISED}]+", lambda power: f"$^{{{power[0].translate(lowered)}}}$", plain)


def _backslashed(text: str) -> str:
    return re.sub(r"[\\`*_{}\[\]<>|$@#&~^]", r"\\\g<0>", text)
