"""Plans a run, and lists the tasks whose results are not stored yet."""

import json
import math
from pathlib import Path

from cipherbench import documents
from cipherbench.catalog.experiments import TIMED
from cipherbench.environments.spec import Environment
from cipherbench.files import READY, digest, slug, write_text
from cipherbench.measure.forecast import forecast
from cipherbench.planning.cell import Cell
from cipherbench.planning.config import Config
from cipherbench.planning.plan import Plan, backend_key, make_plan
from cipherbench.planning.resolved import ResolvedStudy
from cipherbench.raw.store import Store
from cipherbench.runners.build import build_folder
from cipherbench.verify.known_answers import own_answers
from cipherbench.verify.witnesses import expected_witnesses

RESULTS = Path("results")
WORK = RESULTS / "work"
SOURCE = WORK / "source.txt"
"""Names what the tables are made from, and is rewritten when that changes."""
SEALED = WORK / "done" / "sealed"


def marker(stage: str, task: str) -> str:
    return str(WORK / "done" / stage / task)


def study_task(study: ResolvedStudy, *more: object) -> str:
    return ".".join([slug(study.name), *map(str, more)])


def facts_file(results: Path, input_digest: str) -> Path:
    return results / "work" / "inputs" / f"{input_digest}.json"


def make_agenda(caller: Path, settings: object) -> dict[str, object]:
    config = documents.validate(settings, Config, "config")
    needs: dict[str, list[str]]
    if stored := config.raw_folder(caller):
        store = Store(stored)
        files = [store.index, *store.files(store.read_run())]
        states = [(f, f.stat().st_mtime_ns, f.stat().st_size) for f in files if f.exists()]
        _update(SOURCE, digest(states, len(files)))
        needs, plan_file = _tools() | {"tables": []}, Path()
        resources = {}
    else:
        plan = make_plan(config, caller, RESULTS.resolve())
        check_own_vectors(plan)
        text = plan.model_dump_json(exclude_defaults=True)
        plan_file, store = WORK / "plans" / f"{digest(text)}.json", Store(RESULTS / "raw")
        _update(plan_file, text)
        _update(SOURCE, plan_file.stem)
        tasks = _Tasks(plan, store)
        needs, resources = _tools() | tasks.needs, tasks.resources
        needs |= {str(SEALED): tasks.measurements, "tables": [str(SEALED)]}
        if tasks.measurements or not store.index.exists():
            SEALED.unlink(missing_ok=True)
    return {
        "plan": str(plan_file),
        "needs": needs,
        "resources": resources,
        "raw": str(store.folder),
    }


def check_own_vectors(plan: Plan) -> None:
    """A mistake in a vectors file is reported before anything is installed."""
    for key in plan.backend_folders:
        own_answers(plan.backend_by_key(key))


def _tools() -> dict[str, list[str]]:
    """Quarto is installed if the paper needs rendering; its marker is renewed if it has gone."""
    quarto = Environment.named("quarto")
    task = marker("environment", "quarto")
    if not (quarto.prefix / READY).exists():
        Path(task).unlink(missing_ok=True)
    return {task: []}


def _update(path: Path, text: str) -> None:
    if not path.exists() or path.read_text("utf-8") != text:
        write_text(path, text)


class _Tasks:
    def __init__(self, plan: Plan, store: Store) -> None:
        self.plan = plan
        self.needs: dict[str, list[str]] = {}
        self.resources: dict[str, dict[str, int]] = {}
        studies = plan.run.studies
        gates = [
            self._add("gate", study_task(study), self._supplies(study, study.timed))
            for study in studies
            if study.timed and not store.gate(study).exists()
        ]
        self.measurements = list(gates)
        # Every gate comes before any measurement: a wrong answer should cost no waiting.
        for study in studies:
            missing = [
                n + 1 for n in range(plan.run.rounds) if not store.round(study, n + 1).exists()
            ]
            if study.timed and missing:
                needed = [*gates, *self._supplies(study, study.timed)]
                self.measurements += [
                    self._add("round", study_task(study, n), needed) for n in missing
                ]
            for name in study.experiments:
                if (cells := study.subjects(name)) and not store.experiment(study, name).exists():
                    stage = "timed_experiment" if name in TIMED else "experiment"
                    needed = [*gates, *self._supplies(study, cells)]
                    self.measurements.append(self._add(stage, study_task(study, name), needed))
        for study in studies:
            self._request_resources(study)

    def _request_resources(self, study: ResolvedStudy) -> None:
        """For a cluster's scheduler, with room for a node that is much slower than the forecast."""
        tasks = [m for m in self.measurements if Path(m).name.partition(".")[0] == slug(study.name)]
        if not tasks:
            return
        cost = forecast(self.plan.run, study)
        for task in map(Path, tasks):
            fallback = cost.gate_seconds + cost.round_seconds * (task.parent.name == "round")
            seconds = cost.experiment_seconds.get(task.suffix[1:], 0) + fallback
            self.resources[str(task)] = {
                "mem_mb": math.ceil(1.5 * cost.memory_bytes / 1e6) + 500,
                "runtime": math.ceil(5 * seconds / 60) + 10,
            }

    def _add(self, stage: str, task: str, needs: list[str]) -> str:
        name = marker(stage, task)
        if name not in self.needs:
            Path(name).unlink(missing_ok=True)
            self.needs[name] = needs
        return name

    def _supplies(self, study: ResolvedStudy, cells: list[Cell]) -> list[str]:
        """The missing runners and inputs of these cells."""
        plan, needed = self.plan, []
        timed = [plan.backend(study, name) for name in sorted({cell.backend for cell in cells})]
        for backend in [*timed, *expected_witnesses(plan, study, cells)]:
            folders = [build_folder(backend), *(e.prefix for e in backend.environments)]
            if not all((folder / READY).exists() for folder in folders):
                needed.append(self._add("runner", backend_key(backend.name, backend.digest), []))
        for name in sorted({cell.input for cell in cells}):
            content = study.inputs[name].digest
            if not (plan.file(study, name).exists() and facts_file(plan.results, content).exists()):
                needed.append(self._add("input_file", content, []))
        return needed


def print_agenda(caller: str, settings: str) -> None:
    print(json.dumps(make_agenda(Path(caller), json.loads(settings))))
