"""Turns Vega-Lite specifications into SVG, PDF and PNG, in processes that see only our fonts."""

import json
import os
import re
import subprocess
import sys
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from cipherbench import layout
from cipherbench.errors import CipherbenchError
from cipherbench.report.theme import CJK_FONT, RIGHT_TO_LEFT_FONT

MOST_PROCESSES = 4
PNG_SCALE = 2.5
_SCRIPTS = {
    RIGHT_TO_LEFT_FONT: r"[\u0590-\u06ff]+(?: [\u0590-\u06ff]+)*",
    CJK_FONT: r"[\u2e80-\u9fff\uac00-\ud7af\uff00-\uffef]+",
}


def draw(figures: Mapping[str, dict[str, Any]], folder: Path, fonts: list[Path]) -> None:
    folder.mkdir()
    # The converter adds the fonts that fontconfig lists, and would fall back on the host's.
    no_fonts = folder.with_name("fonts.conf")
    no_fonts.write_text("<fontconfig><dir>/nonexistent</dir></fontconfig>")
    variables = os.environ | {
        "FONTCONFIG_FILE": str(no_fonts),
        "PYTHONPATH": os.pathsep.join([str(layout.PACKAGE.parent), *filter(None, sys.path)]),
    }
    count = min(MOST_PROCESSES, os.cpu_count() or 1, len(figures))

    def share(first: int) -> None:
        done = subprocess.run(
            [sys.executable, "-m", __name__, folder, *fonts],
            input=json.dumps(list(figures.items())[first::count]),
            env=variables,
            capture_output=True,
            text=True,
            check=False,
        )
        # Vega reports a faulty chart and then draws what it can.
        if done.returncode or "ERROR" in done.stderr:
            raise CipherbenchError(f"A figure could not be drawn:\n{done.stderr[-2000:]}")

    with ThreadPoolExecutor() as threads:
        list(threads.map(share, range(count)))


def vega_script() -> str:
    """Defines `vegaEmbed` for a page, from the converter's own copy of Vega."""
    import vl_convert

    return vl_convert.javascript_bundle("window.vegaEmbed = vegaEmbed;")


def _with_fonts(svg: str) -> str:
    """Names the font of each other script: the converter's fallback fails on mixed labels."""

    def marked(found: re.Match[str]) -> str:
        text = found[0]
        for font, letters in _SCRIPTS.items():
            text = re.sub(letters, rf'<tspan font-family="{font}, sans-serif">\g<0></tspan>', text)
        return text

    return re.sub(r">[^<>]+</text>", marked, svg)


def _renumbered(svg: str) -> str:
    """Vega counts clip paths through a process, and the processes depend on the host's cores."""
    seen: dict[str, int] = {}
    return re.sub(
        r'(<clipPath id="clip|clip-path="url\(#clip)(\d+)',
        lambda found: f"{found[1]}{seen.setdefault(found[2], len(seen))}",
        svg,
    )


def _convert(folder: str, *fonts: str) -> None:
    import vl_convert

    for font in fonts:
        vl_convert.register_font_directory(font)
    for name, spec in json.load(sys.stdin):
        print(f"figure {name}", file=sys.stderr, flush=True)
        svg = _renumbered(_with_fonts(vl_convert.vegalite_to_svg(spec, allowed_base_urls=[])))
        Path(folder, f"{name}.svg").write_text(svg, "utf-8")
        Path(folder, f"{name}.pdf").write_bytes(vl_convert.svg_to_pdf(svg))
        Path(folder, f"{name}.png").write_bytes(vl_convert.svg_to_png(svg, scale=PNG_SCALE))


if __name__ == "__main__":
    _convert(*sys.argv[1:])
