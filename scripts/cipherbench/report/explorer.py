"""Adds the explorer to the HTML page: the tables, Vega, and `manuscript/explorer/`."""

import base64
import json
import zlib
from urllib.parse import quote

import pandas as pd

from cipherbench.analysis.tables import csv_files, csv_text
from cipherbench.catalog.sizes import format_size
from cipherbench.report import theme
from cipherbench.report.document import Paper

MOST_TABLE_BYTES = 5_000_000
"""As embedded. It leaves the figures and the scripts room in a page of 10 MB."""
FACTORS = ["backend", "cipher", "mode", "bytes", "operation", "timing"]
COLOURED = ("backend", "cipher", "mode")


def claim_link(study: str, claim: str) -> str:
    return f"#claim={quote(study, safe='')}/{quote(claim, safe='')}"


def added(page: str, paper: Paper, vega: str) -> str:
    """After Quarto, which would take long over megabytes and look for shortcodes in them."""
    folder = paper.sources / "explorer"
    # An import map lets the modules import each other without a bundler or a server.
    modules = {
        f"explorer/{file.name}": f"data:text/javascript;base64,{_base64(file.read_bytes())}"
        for file in sorted(folder.glob("*.js"))
    }
    data = json.dumps(_data(paper)).replace("<", r"\u003c")
    before, _, after = page.rpartition("</body>")
    parts = [
        before,
        f"<style>{(folder / 'explorer.css').read_text('utf-8')}</style>",
        f'<script type="application/json" id="explorer-data">{data}</script>',
        f"<script>{vega}</script>",
        f'<script type="importmap">{json.dumps({"imports": modules})}</script>',
        '<script type="module">import "explorer/main.js";</script>',
        f"</body>{after}",
    ]
    return "\n".join(parts)


def _data(paper: Paper) -> dict[str, object]:
    cells = _cells(paper)
    texts = csv_files(paper.tables | paper.contributed) | {"cells": csv_text(cells)}
    packed = {name: _base64(zlib.compress(texts[name].encode())) for name in sorted(texts)}
    while sum(map(len, packed.values())) > MOST_TABLE_BYTES:
        del packed[max(packed, key=lambda name: len(packed[name]))]
    values = {factor: sorted(set(cells[factor])) for factor in COLOURED}
    return {
        "tables": packed,
        "leftOut": sorted(set(texts) - set(packed)),
        "sizes": {count: format_size(count) for count in sorted(set(cells["bytes"].tolist()))},
        "colours": {
            factor: dict(zip(names, theme.colours(factor, names), strict=True))
            for factor, names in values.items()
        }
        | {"verdict": theme.COMPARED, "outcome": theme.OUTCOMES},
        "tints": theme.TINTS,
        "config": theme.CONFIG,
    }


def _cells(paper: Paper) -> pd.DataFrame:
    """What the filters look up. `summary` would lack the cells that only an experiment takes."""
    rows = [
        (study.name, cell.id, *(getattr(cell, factor) for factor in FACTORS))
        for study in paper.run.studies
        for place, cell in enumerate(study.cells)
        if place not in study.skipped
    ]
    return pd.DataFrame(rows, columns=["study", "cell", *FACTORS])


def _base64(content: bytes) -> str:
    return base64.b64encode(content).decode()
