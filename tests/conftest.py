"""Fixtures for all tests: built databases, and isolation from the user's files."""

import os
import shutil
from collections import Counter

import pytest
import tiny
from filelock import FileLock
from hypothesis import HealthCheck, settings

from polysemy.pipeline.build import build_database
from polysemy.pipeline.options import parse_options
from polysemy.progress import configure_logging

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")
configure_logging()
# The test workers already use every core.
os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")
os.environ.pop("POLYSEMY_DB", None)


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Convert `slow_after(count)` to `slow` marks, before `-m` selects the tests."""
    case_counts = Counter()
    for item in items:
        if marker := item.get_closest_marker("slow_after"):
            case_counts[item.function] += 1
            if case_counts[item.function] > marker.args[0]:
                item.add_marker(pytest.mark.slow)


@pytest.fixture(scope="session")
def create_once(tmp_path_factory):
    """A function `(name, create) -> path` that calls `create(path)` once for all xdist workers."""
    directory = tmp_path_factory.getbasetemp()
    if "PYTEST_XDIST_WORKER" in os.environ:
        directory = directory.parent

    def get_or_create(name, create):
        path = directory / name
        with FileLock(directory / f"{name}.lock"):
            if not path.exists():
                create(path)
        return path

    return get_or_create


@pytest.fixture(scope="session", autouse=True)
def isolated_cache(create_once):
    """Start with an empty cache."""
    os.environ["POLYSEMY_CACHE"] = str(create_once("cache", os.mkdir))


@pytest.fixture(autouse=True)
def separate_cache_for_temporary_databases(request, create_once, monkeypatch):
    """Prevent the results of single-use databases from evicting those of the shared databases."""
    fixtures = {*request.fixturenames}
    if "real_database" not in fixtures and ("db" in fixtures or "tiny_database" not in fixtures):
        monkeypatch.setenv("POLYSEMY_CACHE", str(create_once("temporary-cache", os.mkdir)))


@pytest.fixture(scope="session")
def real_database(create_once):
    """The database of WordNet 3.0, CoreLex and SemCor. It is shared, so do not modify it."""
    return create_once("real.duckdb", build_database)


@pytest.fixture(scope="session")
def tiny_database(create_once):
    """The database of the invented wordnet. It is shared, so do not modify it."""

    def build_tiny_database(path):
        wordnet = tiny.write_wordnet(path.with_name("tiny-wordnet"))
        anchors = tiny.write_anchors(path.with_name("tiny-anchors.tsv"))
        corpus = tiny.write_semcor(path.with_name("tiny-semcor"))
        build_database(path, parse_options(str(wordnet), None, str(anchors), [str(corpus)]))

    return create_once("tiny.duckdb", build_tiny_database)


@pytest.fixture
def db(tiny_database, tmp_path):
    """A writable copy of `tiny_database`, in an otherwise empty directory."""
    (tmp_path / "db").mkdir()
    return shutil.copy(tiny_database, tmp_path / "db" / "polysemy.duckdb")


@pytest.fixture(autouse=True)
def temporary_working_directory(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
