"""Reads one study file and resolves it."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from cipherbench import documents, layout
from cipherbench.catalog.ciphers import EMPTY
from cipherbench.catalog.experiments import PER_OPERATION
from cipherbench.errors import CipherbenchError
from cipherbench.files import digest
from cipherbench.planning import writing
from cipherbench.planning.cell import Cell
from cipherbench.planning.derived import OWN_FAMILY
from cipherbench.planning.effort import EFFORTS
from cipherbench.planning.expand import Expander
from cipherbench.planning.inputs import Contents
from cipherbench.planning.resolved import (
    BackendFacts,
    Comparing,
    ResolvedExperiment,
    ResolvedGroup,
    ResolvedStudy,
)
from cipherbench.planning.selectors import SelectorCheck
from cipherbench.planning.study import Group, Study
from cipherbench.runners.manifest import Backend

ROUNDS_METHOD, EXPERIMENTS_METHOD = 2, 1
"""Raise one when a change to the harness makes earlier observations incomparable."""


class _Cells:
    """A study's cells, each once however many groups name it."""

    def __init__(self) -> None:
        self.places: dict[Cell, int] = {}
        self.skipped: dict[int, str] = {}
        self.min_trials: dict[int, int] = {}

    def add(self, cell: Cell, reason: str | None) -> int:
        new = cell not in self.places
        place = self.places.setdefault(cell, len(self.places))
        if reason is None:
            self.skipped.pop(place, None)
        elif new:
            self.skipped[place] = reason
        return place


def resolve(
    path: Path, effort: str, contents: Contents, derived: Path
) -> tuple[ResolvedStudy, list[Backend]]:
    study = documents.read(path, Study)
    expander, cells = Expander(path, study, effort, derived), _Cells()
    groups: list[ResolvedGroup] = []
    subjects: dict[str, dict[int, None]] = {}
    for index, own in enumerate(study.groups or [Group()]):
        group, places = expander.inherit(own), dict[int, None]()
        for cell, reason in expander.expand(index, own):
            if group.timing:
                places[place := cells.add(cell, reason)] = None
                trials = group.min_trials if effort == "full" else 1
                if reason is None:
                    cells.min_trials[place] = max(trials, cells.min_trials.get(place, 1))
            for name in group.experiments:
                if subject := _subject(name, cell):
                    subjects.setdefault(name, {})[place := cells.add(subject, reason)] = None
                    places |= {} if group.timing else {place: None}
        groups.append(
            ResolvedGroup(
                name=group.name or str(index + 1),
                cells=tuple(places),
                timed=bool(group.timing),
                across_backends=group.across_backends,
            )
        )
    listed = tuple(cells.places)
    if len(cells.skipped) == len(listed):
        reasons = "; ".join(list(dict.fromkeys(cells.skipped.values()))[:3]) or "'timing' is empty"
        raise CipherbenchError(
            f"{path}: no cell of the study can run: {reasons}. Change its backends, ciphers or "
            "inputs, or the effort."
        )

    running = [cell for place, cell in enumerate(listed) if place not in cells.skipped]
    inputs = {n: contents.resolve(expander.sources[n]) for n in _distinct(c.input for c in running)}
    backends = [expander.backends[name] for name in _distinct(c.backend for c in running)]

    def fingerprint(method: int, purpose: object, places: Iterable[int]) -> str:
        chosen = [listed[place] for place in places if place not in cells.skipped]
        measured = sorted(
            (c.id, inputs[c.input].digest, expander.backends[c.backend].digest) for c in chosen
        )
        return digest(method, purpose, EFFORTS[effort], contents.seed, measured)

    check = SelectorCheck(path, listed)
    trials_by_cell = sorted((listed[place].id, n) for place, n in cells.min_trials.items())
    resolved = ResolvedStudy.model_construct(
        name=path.stem,
        title=study.title or path.stem,
        built_in=path.resolve().parent == layout.STUDIES,
        fingerprint=fingerprint(ROUNDS_METHOD, trials_by_cell, cells.min_trials),
        margin=study.margin,
        cells=listed,
        skipped=cells.skipped,
        min_trials=cells.min_trials,
        groups=tuple(groups),
        comparisons=_comparisons(study, groups, check),
        experiments={
            name: ResolvedExperiment(
                fingerprint=fingerprint(EXPERIMENTS_METHOD, name, places), cells=tuple(places)
            )
            for name, places in subjects.items()
        },
        claims=check.claims(study.claims),
        inputs=inputs,
        backends={
            b.name: BackendFacts(
                family=b.manifest.family,
                digest=b.digest,
                container=b.manifest.container,
                own_cipher=b.manifest.family == OWN_FAMILY,
            )
            for b in backends
        },
        ciphers=expander.own_ciphers,
        authors=study.authors,
        prose=writing.prose(path, study),
        bibliography=writing.bibliography(path, study),
    )
    return resolved, backends


def _distinct(names: Iterable[str]) -> list[str]:
    return list(dict.fromkeys(names))


def _subject(experiment: str, cell: Cell) -> Cell | None:
    """The cell as an experiment takes it, if it does."""
    if cell.cipher == EMPTY or cell.operation == "reject" or cell.extra_work:
        return None
    if experiment in PER_OPERATION or experiment == "naive":
        return cell
    return replace(cell, operation="encrypt", copy=1)


def _comparisons(
    study: Study, groups: list[ResolvedGroup], check: SelectorCheck
) -> tuple[Comparing, ...]:
    baseline = check.selector(study.baseline, ["baseline"])
    own, shared = list[Comparing](), dict[int, None]()
    for index, (group, resolved) in enumerate(zip(study.groups or [Group()], groups, strict=True)):
        if group.compare is None and group.baseline is None:
            shared |= dict.fromkeys(resolved.cells)
            continue
        base = check.selector(group.baseline, ["groups", index, "baseline"]) or baseline
        factors = study.compare if group.compare is None else group.compare
        own += [Comparing(factor=f, cells=resolved.cells, baseline=base) for f in factors]
    common = [Comparing(factor=f, cells=tuple(shared), baseline=baseline) for f in study.compare]
    return (*(common if shared else ()), *own)
