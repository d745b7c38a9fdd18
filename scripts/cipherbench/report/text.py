"""Text that stays text in Markdown, and the small grammar of sentences made from data."""

import re
import string
from collections import Counter
from collections.abc import Iterable

from cipherbench.report.theme import VERDICTS

_ENTITIES = {ord(mark): f"&#{ord(mark)};" for mark in string.punctuation}
_UNPRINTABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff\ufffe\uffff]+")


class Markdown(str):
    """Markup of our own. Any other string is escaped on its way into the manuscript."""

    __slots__ = ()


def printable(value: object) -> str:
    return _UNPRINTABLE.sub(" ", str(value))


def escape(value: object) -> Markdown:
    """Entities, since Quarto looks for shortcodes and code cells before backslashes count."""
    if isinstance(value, Markdown):
        return value
    return Markdown(printable(value).lstrip(" ").translate(_ENTITIES))


def blocks(parts: Iterable[object]) -> Markdown:
    """Paragraphs, figures, tables or sections, one after the other."""
    return Markdown("\n\n".join(map(escape, parts)))


def listing(items: Iterable[object], most: int = 8) -> str:
    """`a, b and c`, each once."""
    names = list(dict.fromkeys(map(str, items)))
    if len(names) > most:
        names[most - 1 :] = [f"{len(names) - most + 1:,} others"]
    return " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))


def counted(number: int, noun: str, plural: str | None = None) -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def tally(verdicts: Iterable[str]) -> str:
    """`3 are reproduced and 1 is contradicted`."""
    counts = Counter(verdicts)
    return listing(
        f"{counted(counts[verdict], 'is', 'are')} {verdict.replace('-', ' ')}"
        for verdict in VERDICTS
        if verdict in counts
    )


def shortened(text: str, most: int) -> str:
    """Cut in the middle, because names that are alike tend to differ at either end."""
    return text if len(text) <= most else f"{text[: most // 2]}…{text[1 - most // 2 :]}"
