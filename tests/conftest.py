import os
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def shared_data():
    default = Path(__file__).parents[2] / "shared" / "data"
    folder = Path(os.environ.get("RUMORWATCH_TEST_DATA", default))
    if not (folder / "pheme.tar.xz").exists():
        pytest.skip("needs the real data sets: set RUMORWATCH_TEST_DATA to their folder")
    return folder


@pytest.fixture(scope="session")
def pheme(shared_data):
    return shared_data / "pheme.tar.xz"
