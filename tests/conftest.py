"""Seeded by default; `--hypothesis-profile thorough` tries many more, fresh examples."""

import os

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # threads only slow small matrices down
os.environ["MPLBACKEND"] = "Agg"

import pytest
from hypothesis import HealthCheck, settings

import classics as c
from classics.data.downloads import is_downloaded

relaxed = {"deadline": None, "suppress_health_check": list(HealthCheck), "database": None}
settings.register_profile("seeded", max_examples=30, derandomize=True, **relaxed)
settings.register_profile("thorough", max_examples=500, print_blob=True, **relaxed)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def diabetes():
    return c.load_diabetes()


@pytest.fixture(scope="session")
def leukemia():
    return c.load_leukemia()


@pytest.fixture(scope="session")
def heart():
    return c.load_heart()


@pytest.fixture(scope="session")
def downloaded():
    """Loads a downloadable dataset from the cache, and skips the test if it is not there."""

    def load(name, **options):
        if not is_downloaded(name):
            pytest.skip(f"needs `classics data {name}`")
        return getattr(c, f"fetch_{name}")(download=False, **options)

    return load


@pytest.fixture
def pyplot():
    from matplotlib import pyplot

    yield pyplot
    pyplot.close("all")


@pytest.fixture
def elsewhere(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
