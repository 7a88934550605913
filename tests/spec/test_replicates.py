"""Equal rows are joined where chance cannot explain them, and only there."""

import numpy as np
import pytest
from hypothesis import given
from numpy.testing import assert_array_equal

import classics as c
from tests.strategies import generators


def test_identical_rows_join_their_groups_unless_they_could_not_help_being_equal():
    """Joining is transitive. A table of two yes-or-no features has only four possible rows."""
    X = np.array([[0.0, 1], [2, 3], [-0.0, 1], [4, np.nan], [4, np.nan], [5, 6]])
    assert_array_equal(c.with_duplicates(X), [0, 1, 0, 2, 2, 3])
    assert_array_equal(c.with_duplicates(X, list("abccbd")), [0, 0, 0, 0, 0, 1])
    assert len(set(c.with_duplicates(np.arange(40)[:, None] // [1, 2] % 2))) == 40
    assert len(set(c.with_duplicates(np.arange(20)[:, None] // [1, 2, 4] % 2))) == 20


def correlated(rng, n, p):
    return 0.8 * rng.normal(size=(n, 1)) + 0.6 * rng.normal(size=(n, p))


def one_hot(rng):
    return np.eye(4)[rng.integers(4, size=(300, 5))].reshape(300, -1)


BY_CHANCE = {
    "sparse flags": lambda rng: rng.random((300, 8)) < 0.05,
    "many sparse flags": lambda rng: rng.random((300, 60)) < 0.03,
    "common flags": lambda rng: rng.random((300, 12)) < 0.3,
    "related symptoms": lambda rng: correlated(rng, 300, 20) > 1,
    "a questionnaire": lambda rng: np.clip(correlated(rng, 500, 8).round(), -2, 2),
    "indicator columns": one_hot,
    "ages": lambda rng: rng.integers(20, 90, (100, 1)),
    "rounded measurements": lambda rng: (10 * correlated(rng, 400, 2)).round(),
    "doses": lambda rng: rng.choice([0, 0.01, 1, 10, 100, 1000], (100, 1)),
    "a code beside its name": lambda rng: rng.integers(4, size=(100, 1)) * [1, 10, 3],
    "skipped questions": lambda rng: rng.random((200, 6)) * (rng.random((200, 1)) < 0.6),
}
REPLICATED = {
    "one measurement": lambda rng: rng.normal(size=(100, 1)),
    "five measurements": lambda rng: rng.normal(size=(100, 5)),
    "a measurement and flags": lambda rng: np.c_[rng.normal(size=100), rng.random((100, 3)) < 0.5],
    "genotypes": lambda rng: rng.binomial(2, 0.3, (100, 200)),
    "clinical values": lambda rng: (10 * correlated(rng, 100, 8)).round(),
}


@pytest.mark.parametrize("kind", BY_CHANCE)
def test_rows_that_are_equal_by_chance_stay_apart(kind):
    """The rule errs on 1 table in 20 at most, so more than 4 of 30 has probability under 2%."""
    tables = [BY_CHANCE[kind](np.random.default_rng(seed)) for seed in range(30)]
    assert sum(len(np.unique(X, axis=0)) < len(X) for X in tables) > 20
    assert sum(c.with_duplicates(X).max() + 1 < len(X) for X in tables) <= 4


@pytest.mark.parametrize("kind", REPLICATED)
@given(generators)
def test_copies_of_cases_are_joined_whatever_the_order_of_the_rows(kind, rng):
    """A third of the cases are there twice or three times."""
    source = rng.permutation(np.arange(100).repeat(rng.choice([1, 1, 1, 1, 2, 3], 100)))
    units = c.with_duplicates(REPLICATED[kind](rng)[source])
    assert all(np.ptp(source[units == unit]) == 0 for unit in set(units))
    assert units.max() + 1 == 100
