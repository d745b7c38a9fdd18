"""The workflow's configuration: `config/config.yaml` and `--config`."""

from pathlib import Path
from typing import Annotated

from pydantic import BeforeValidator, Field

from cipherbench import documents, layout
from cipherbench.documents import Many, Model
from cipherbench.errors import CipherbenchError, suggest
from cipherbench.planning.claim import Text
from cipherbench.planning.study import EffortWord

CONTROLS = "controls"


def _split(value: object) -> object:
    if isinstance(value, str):
        return [name.strip() for name in value.split(",") if name.strip()]
    return value


class Config(Model):
    effort: EffortWord = "standard"
    """`smoke` is for tests, `standard` leaves out the inputs marked `full`, `full` has them all."""
    studies: Annotated[Many[Text], BeforeValidator(_split)] = Field(default=(), min_length=1)
    """Built-in names or paths of YAML files: a list, or text with commas."""
    rounds: int | None = Field(default=None, ge=2, le=999)
    """In place of the effort's number of rounds."""
    seed: int = Field(default=1, ge=0, lt=1 << 63)
    """Seeds the corpus, the keys and the order of cells."""
    raw: Text | None = None
    """A stored `raw/` folder: build the tables and the paper from it, and measure nothing.
    `reference` is the project's own, unless you have a folder of that name."""

    def raw_folder(self, caller: Path) -> Path | None:
        if not self.raw:
            return None
        folder = (caller / Path(self.raw).expanduser()).resolve()
        ours = self.raw == layout.REFERENCE.name and not folder.exists()
        return layout.REFERENCE if ours else folder

    def study_files(self, caller: Path) -> list[Path]:
        """The controls come with every run."""
        built_in = {path.stem: path for path in sorted(layout.STUDIES.glob("*.yaml"))}
        files: dict[str, Path] = {}
        for name in (CONTROLS, *self.studies):
            path = built_in.get(name.lower()) or caller / Path(name).expanduser()
            if not path.is_file():
                is_path = path.suffix in (".yaml", ".yml") or "/" in name
                fix = (
                    f"There is no file {path}. Check the path."
                    if is_path
                    else suggest(name, built_in)
                )
                raise CipherbenchError(f"config: studies: unknown study '{name}'. {fix}")
            if not files.setdefault(path.stem, path).samefile(path):
                raise CipherbenchError(
                    f"{path}: the run already has a study called '{path.stem}'. Rename the file."
                )
        return list(files.values())


def read_config(settings: dict[str, object]) -> Config:
    """These settings over the defaults of `config/config.yaml`."""
    defaults = documents.read_yaml(layout.ROOT / "config" / "config.yaml")
    return documents.validate(defaults | settings, Config, "config")
