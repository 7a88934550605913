"""Seeded by default; `--hypothesis-profile thorough` tries many more, fresh examples."""

import os

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # threads only slow small matrices down
os.environ["MPLBACKEND"] = "Agg"

import pytest
from hypothesis import HealthCheck, settings

import classics as c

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


@pytest.fixture
def pyplot():
    from matplotlib import pyplot

    yield pyplot
    pyplot.close("all")
