"""Nothing that a run decides is written in the manuscript's sources."""

import re

import pytest

from cipherbench import layout
from cipherbench.catalog.ciphers import CIPHERS, WIDE_MODES

NAMES = [
    *(cipher.label for cipher in CIPHERS.values()),
    *(mode.upper() for mode in WIDE_MODES),
    *(folder.name for folder in layout.BACKENDS.glob("[a-z]*") if folder.name != "commands"),
    *("OpenSSL", "PyCryptodome", "Nettle", "Go"),
]
ANY_NAME = rf"\b({'|'.join(sorted(map(re.escape, NAMES), key=len, reverse=True))})\b"
RANKING = r"\b(fast|slow|quick)(er|est)\b|\b(wins|beats|outperforms|leads|ahead of)\b"
OF_THE_METHOD = ("95%", "5%", "0.05", "64 bits", "64-bit", "128 bits")
"""The only numbers that prose may hold: levels of the tests, and lengths of blocks and tags."""


def typed_results(source):
    prose = re.sub(r"\{\{.*?\}\}|\{%.*?%\}|<!--.*?-->|```.*?```|@[\w-]+", " ", source, flags=re.S)
    prose = " ".join(prose.split())
    unnamed = re.sub(ANY_NAME, "", prose)
    numbers = re.findall(r"\d[\d.,]*\d(?:%| bits|-bit)?|\d%?", unnamed)
    return [
        *(number for number in numbers if number not in OF_THE_METHOD),
        *(s for s in re.split(r"[.;] ", prose) if re.search(ANY_NAME, s) and re.search(RANKING, s)),
    ]


def test_no_source_holds_a_measured_number_or_names_a_winner():
    sources = {file: file.read_text("utf-8") for file in layout.MANUSCRIPT.rglob("*.qmd")}
    assert len(sources) > 20
    found = {file.name: typed for file, text in sources.items() if (typed := typed_results(text))}
    assert not found


@pytest.mark.parametrize(
    "source",
    [
        "{{ best.label }} reaches 950 MB/s.",
        "We reproduce 11 claims.",
        "AES-GCM is the\nfastest {{ at | size }}.",
        "{% if x %}libgcrypt beats the others.{% endif %}",
    ],
)
def test_a_typed_result_would_be_found(source):
    assert typed_results(source)
