import os
import signal
from pathlib import Path

import pytest
from hypothesis import settings

from rumorwatch.local import Kafka, Postgres
from tests.harness import Site, Stream

# A shell's background job ignores Ctrl-C, and so would every process that the tests start.
signal.signal(signal.SIGINT, signal.default_int_handler)
settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def shared_data():
    default = Path(__file__).parents[2] / "shared" / "data"
    folder = Path(os.environ.get("RUMORWATCH_TEST_DATA", default)).resolve()
    if not (folder / "pheme.tar.xz").exists():
        pytest.skip("needs the real data sets: set RUMORWATCH_TEST_DATA to their folder")
    return folder


@pytest.fixture(scope="session")
def pheme(shared_data):
    return shared_data / "pheme.tar.xz"


@pytest.fixture(scope="session")
def postgres(tmp_path_factory):
    with Postgres(tmp_path_factory.mktemp("services")) as service:
        yield service


@pytest.fixture(scope="session")
def kafka(tmp_path_factory):
    with Kafka(tmp_path_factory.mktemp("services")) as service:
        yield service


@pytest.fixture
def site(postgres, tmp_path):
    """Fresh tables, with no Kafka."""
    with Site(postgres, tmp_path) as fresh:
        yield fresh


@pytest.fixture
def stream(postgres, kafka, tmp_path):
    """Fresh tables and topics. Its workers are real processes."""
    with Stream(postgres, kafka, tmp_path) as fresh:
        yield fresh
