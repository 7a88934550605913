"""Ways to divide cases into a learning set and a test set.

`strata` gives each case's class as a number (all 0 in regression), and every part gets its
share of each class. Cases of one group, such as a patient, stay on one side: then the units
that are divided are the groups, each with its count of every class.
"""

from typing import Any

import numpy as np

from classics.core.checks import as_vector, check_count, check_number, encode
from classics.numerics.arrays import Array, Data, Seed
from classics.numerics.sharing import even_parts, random_part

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
    unit = _units(groups, len(strata))
    if isinstance(folds, str):
        if folds != "loo":
            raise ValueError(f"folds must be a count, 'loo' or one id a row, not {folds!r}.")
        return unit
    if np.ndim(folds) > 0:
        return _given_folds(folds, unit)

    n, n_units, rng = len(unit), unit.max() + 1, generator(random_state)
    V = min(check_count(folds, "folds", 2), n_units)
    if n_units < n:
        return even_parts(_class_counts(unit, strata), V, rng)[unit]
    fold = np.empty(n, dtype=int)
    fold[_shuffled_by_class(unit, strata, rng)] = np.arange(n) % V  # dealt out like cards
    return fold


def random_test_set(
    strata: Array, test_fraction: float, random_state: Seed, groups: Data = None
) -> Array:
    """A mask of test cases: the given fraction of each class, rounded.

    A class too small for that to give one case is tested now and then, at the same rate, so
    that rare classes are not left out of the error. With groups, each class is on both sides
    if the groups allow it.
    """
    fraction = check_number(test_fraction, "test_fraction", 0, 1, strict=True)
    unit, n, rng = _units(groups, len(strata)), len(strata), generator(random_state)
    if unit.max() + 1 < n:
        return random_part(_class_counts(unit, strata), fraction, rng)[unit]

    sizes = np.bincount(strata)
    due = sizes * fraction
    quota = np.minimum(np.floor(due + 0.5), sizes - 1)
    quota = np.where(quota > 0, quota, rng.random(len(sizes)) < due)
    place_in_class = np.arange(n) - np.repeat(sizes.cumsum() - sizes, sizes)
    test = np.zeros(n, dtype=bool)
    test[_shuffled_by_class(unit, strata, rng)] = place_in_class < np.repeat(quota, sizes)
    if test.all() or not test.any():  # neither side may be empty
        test[unit == rng.integers(n)] ^= True
    return test


def _units(groups: Data, n: int) -> Array:
    """The number of the unit that each case moves with."""
    unit = np.arange(n) if groups is None else encode(as_vector(groups, n, "groups"))[1]
    if not unit.any():
        raise ValueError("One group or 1 sample cannot be split into learning and test sets.")
    return unit


def _class_counts(unit: Array, strata: Array) -> Array:
    """(units, K)"""
    counts = np.zeros((unit.max() + 1, strata.max() + 1), dtype=int)
    np.add.at(counts, (unit, strata), 1)
    return counts


def _shuffled_by_class(unit: Array, strata: Array, rng: np.random.Generator) -> Array:
    """The cases, each a unit of its own: class by class, in random order within each."""
    order = np.argsort(unit)[rng.permutation(len(unit))]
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
