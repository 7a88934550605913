"""Ways to divide cases into a learning set and a test set.

`strata` gives each case's class as a number (all 0 in regression), and every part gets
its share of each class. Cases of one group, such as a patient, stay on one side.
"""

from typing import Any

import numpy as np

from classics.core.checks import as_vector, check_count, check_number, encode
from classics.numerics.arrays import Array, Data, Seed

type Folds = Any  # a count, "loo", or one fold id a row


def generator(random_state: Seed) -> np.random.Generator:
    """The source of random numbers for a seed. The global one is never used."""
    try:
        return np.random.default_rng(random_state)
    except TypeError, ValueError:
        raise ValueError(
            f"random_state must be None, a Generator or a count from 0, not {random_state!r}."
        ) from None


def seeds(rng: np.random.Generator, count: int) -> list[int]:
    """Seeds for tasks that may run in any order, or elsewhere."""
    return rng.integers(2**32, size=count).tolist()


def assign_folds(folds: Folds, strata: Array, random_state: Seed, groups: Data = None) -> Array:
    """Each case's fold, as a number from 0 to V − 1."""
    unit, unit_strata = _units(strata, groups)
    if isinstance(folds, str):
        if folds != "loo":
            raise ValueError(f"folds must be a count, 'loo' or one id a row, not {folds!r}.")
        return unit
    if np.ndim(folds) > 0:
        return _given_folds(folds, unit)
    # Shuffle, sort by class, and deal the units out like cards.
    V = min(check_count(folds, "folds", 2), len(unit_strata))
    order = _shuffled_within(unit_strata, generator(random_state))
    fold = np.empty(len(order), dtype=int)
    fold[order] = np.arange(len(order)) % V
    return fold[unit]


def random_test_set(
    strata: Array, test_fraction: float, random_state: Seed, groups: Data = None
) -> Array:
    """A mask of test cases: the given fraction of each class, rounded.

    A class too small for that to give one case is tested now and then, at the same rate,
    so that rare classes are not left out of the error.
    """
    rng = generator(random_state)
    fraction = check_number(test_fraction, "test_fraction", 0, 1, strict=True)
    unit, unit_strata = _units(strata, groups)
    sizes = np.bincount(unit_strata)
    due = sizes * fraction
    quota = np.minimum(np.floor(due + 0.5), sizes - 1)
    quota = np.where(quota > 0, quota, rng.random(len(sizes)) < due)

    order = _shuffled_within(unit_strata, rng)
    place = np.arange(len(order)) - np.repeat(sizes.cumsum() - sizes, sizes)
    test = np.zeros(len(order), dtype=bool)
    test[order] = place < np.repeat(quota, sizes)
    if test.all() or not test.any():  # neither side may be empty
        test[rng.integers(len(test))] ^= True
    return test[unit]


def _units(strata: Array, groups: Data) -> tuple[Array, Array]:
    """The unit that each case moves with, and the commonest class of each unit."""
    if groups is None:
        unit, unit_strata = np.arange(len(strata)), strata
    else:
        names, unit = encode(as_vector(groups, len(strata), "groups"))
        counts = np.zeros((len(names), strata.max() + 1), dtype=int)
        np.add.at(counts, (unit, strata), 1)
        unit_strata = counts.argmax(axis=1)
    if len(unit_strata) < 2:
        raise ValueError("One group or 1 sample cannot be split into learning and test sets.")
    return unit, unit_strata


def _shuffled_within(strata: Array, rng: np.random.Generator) -> Array:
    order = rng.permutation(len(strata))
    return order[np.argsort(strata[order], kind="stable")]


def _given_folds(folds: Data, unit: Array) -> Array:
    ids, fold = encode(as_vector(folds, len(unit), "folds"))
    if len(ids) < 2:
        raise ValueError("folds must hold at least two different ids.")
    fold_of_unit = np.empty(len(unit), dtype=int)
    fold_of_unit[unit] = fold
    if (fold_of_unit[unit] != fold).any():
        raise ValueError("folds puts cases of one group in different folds.")
    return fold
