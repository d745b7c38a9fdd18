import os

import pytest
from hypothesis import settings

from cipherbench.files import fill_once
from running import reproduce, succeeded

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")


def pytest_collection_modifyitems(items):
    """The longest go first, or one worker would end alone. Those that share `rebuilt` follow."""
    items.sort(
        key=lambda test: ("built_in_study" not in test.name, "rebuilt" not in test.fixturenames)
    )


@pytest.fixture(autouse=True, scope="session")
def own_machine_lock(tmp_path_factory):
    """Tests report no times, so they need not queue behind each other or behind a real run."""
    os.environ["CIPHERBENCH_LOCK"] = str(tmp_path_factory.mktemp("lock") / "lock")


@pytest.fixture(scope="session")
def rebuilt(tmp_path_factory, worker_id):
    """`results/` from the reference run, built once for all of pytest's workers."""
    base = tmp_path_factory.getbasetemp()
    folder = (base if worker_id == "master" else base.parent) / "rebuilt"
    return fill_once(folder, lambda new: succeeded(reproduce(new, "raw=reference"))) / "results"
