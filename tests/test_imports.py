"""Imports point one way, in the order of the table in docs/code.md."""

import ast
import graphlib
import re

from cipherbench import layout

PAGE = (layout.ROOT / "docs" / "code.md").read_text()
ORDER = re.findall(r"^\| `(\w+)` \|", PAGE, re.M)
ENTRY_POINTS = ("__main__", "launch")


def module_name(file):
    return ".".join(file.relative_to(layout.PACKAGE).with_suffix("").parts)


def imported(file):
    """The package's modules that a file imports, anywhere in it."""
    names = set()
    for node in ast.walk(ast.parse(file.read_text())):
        if isinstance(node, ast.ImportFrom):
            assert not node.level, f"{file} has a relative import"
            names |= {node.module, *(f"{node.module}.{each.name}" for each in node.names)}
        elif isinstance(node, ast.Import):
            names |= {each.name for each in node.names}
    return {name.partition(".")[2] for name in names if name.startswith("cipherbench.")}


IMPORTS = {module_name(file): imported(file) for file in layout.PACKAGE.rglob("*.py")}


def test_the_page_lists_every_subpackage():
    assert set(ORDER) == {path.parent.name for path in layout.PACKAGE.glob("*/__init__.py")}


def test_no_module_imports_a_later_stage():
    def stage(module):
        """Modules outside the subpackages come first, but for the command's entry points."""
        top = module.partition(".")[0]
        return ORDER.index(top) if top in ORDER else len(ORDER) if top in ENTRY_POINTS else -1

    assert "raw.store" in IMPORTS["analysis.data"]
    assert not [(a, b) for a, names in IMPORTS.items() for b in names if stage(b) > stage(a)]


def test_no_modules_import_each_other_in_a_circle():
    assert set(graphlib.TopologicalSorter(IMPORTS).static_order()) >= set(IMPORTS)
