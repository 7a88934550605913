"""Random numbers that depend on a key alone, not on how many others are drawn, or in what order."""

from typing import Any

import numpy as np

from classics.numerics.arrays import Array


def subkeys(keys: Array, numbers: Any) -> Array:
    """A new 64-bit key for each key and number, which broadcast. The hash is SplitMix64.

    >>> subkeys(np.array([0]), np.arange(2))
    array([16294208416658607535,  7960286522194355700], dtype=uint64)
    """
    steps = np.array(numbers + 1, np.uint64, ndmin=1) * 0x9E3779B97F4A7C15
    bits = keys.astype(np.uint64, copy=False) + steps
    bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9
    bits = (bits ^ bits >> 27) * 0x94D049BB133111EB
    return bits ^ bits >> 31


def integers_below(limits: Any, keys: Array, numbers: Any) -> Array:
    """A uniform integer from 0 to limit − 1 for each limit, key and number, which broadcast."""
    fractions = (subkeys(keys, numbers) >> 12).view(np.int64) * 2.0**-52
    return (fractions * limits).astype(int)


def random_subsets(population: int, size: int, keys: Array) -> Array:
    """(size, keys): for each key, distinct integers below `population`, any set being as likely.

    Floyd's method, whose cost does not grow with the population: draw from a range that widens
    by one each time, and on a repeat take the number that was just added.
    """
    newest = np.arange(population - size, population)
    drawn = integers_below(newest[:, None] + 1, keys, np.arange(size)[:, None]).astype(np.int32)
    for i in range(1, size):
        drawn[i, (drawn[:i] == drawn[i]).any(axis=0)] = newest[i]
    return drawn


def random_true(mask: Array, keys: Array) -> Array:
    """(columns,): the row of a random true entry in each column, by that column's key."""
    rows = mask.argmax(axis=0)
    counts = mask.sum(axis=0)
    if len(several := (counts > 1).nonzero()[0]):
        skipped = integers_below(counts[several], keys[several], 0)
        rows[several] = (mask[:, several].cumsum(axis=0) > skipped).argmax(axis=0)
    return rows
