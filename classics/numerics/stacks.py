"""One formula for a vector, (n,), or for a stack of them, (m, n), treated in the same calls."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

import numpy as np

from classics.numerics.arrays import Array, blocks

type Position = Any  # an index into a vector, or one into each row of a stack


def stacks_of_equal_length(vectors: list[Array], width: int) -> Iterator[tuple[Any, Array]]:
    """Each vector once, as (its number, itself), or as (numbers, stack) with others as long.

    A stack is small enough to hold, for each entry, a whole vector or `width` numbers.

    >>> [*stacks_of_equal_length([np.array([1]), np.array([2, 3]), np.array([4])], 1)]
    [([0, 2], array([[1],
           [4]])), (1, array([2, 3]))]
    """
    by_length = defaultdict(list)
    for number, vector in enumerate(vectors):
        by_length[len(vector)].append(number)
    for n, numbers in by_length.items():
        for some in blocks(len(numbers), n * max(n, width), 2**19):
            if len(chosen := numbers[some]) == 1:
                yield chosen[0], vectors[chosen[0]]
            else:
                yield chosen, np.array([vectors[number] for number in chosen])


def in_each_row(columns: Any, like: Array) -> Position:
    """The index that takes these entries of a vector, or its own from each row of a stack."""
    if like.ndim == 1:
        return columns
    return np.arange(len(like)).reshape(-1, *[1] * (columns.ndim - 1)), columns


def smaller(a: Any, b: Any) -> Any:
    """`np.minimum`, without its cost of half a microsecond if a is a single number."""
    return np.minimum(a, b) if a.ndim else min(a, b)


def larger(a: Any, b: Any) -> Any:
    """`np.maximum`, likewise."""
    return np.maximum(a, b) if a.ndim else max(a, b)


class Bounded:
    """A vector, or a stack, that starts at 0 and remembers which entries are at their bounds.

    >>> x = Bounded(low=np.zeros(3), high=np.ones(3))
    >>> x.add(np.intp(1), 1.0)
    >>> int(x.argmax_that_can_rise(np.array([5.0, 9, 7])))
    2
    """

    def __init__(self, low: Array, high: Array) -> None:
        self.low, self.high = low, high
        self.assign(np.zeros(low.shape))

    def assign(self, values: Array) -> None:
        """Take these values. One that only rounding separates from a bound is put on it."""
        slack = 1e-12 * np.abs(values).max(axis=-1, keepdims=True)
        at_low, at_high = values <= self.low + slack, values >= self.high - slack
        self.values = np.where(at_low, self.low, np.where(at_high, self.high, values))
        self._no_rise, self._no_fall = np.where(at_high, -np.inf, 0), np.where(at_low, np.inf, 0)

    def add(self, i: Position, step: Any) -> None:
        """`values[i] += step`"""
        self.values[i] = value = self.values[i] + step
        if value.ndim:
            self._no_rise[i] = np.where(value < self.high[i], 0, -np.inf)
            self._no_fall[i] = np.where(value > self.low[i], 0, np.inf)
        else:
            self._no_rise[i] = 0.0 if value < self.high[i] else -np.inf
            self._no_fall[i] = 0.0 if value > self.low[i] else np.inf

    def argmax_that_can_rise(self, scores: Array) -> Position:
        """Where the largest score is, among the entries below their upper bound."""
        return in_each_row((scores + self._no_rise).argmax(-1), scores)

    def argmin_that_can_fall(self, scores: Array) -> Position:
        """Where the least score is, among the entries above their lower bound."""
        return in_each_row((scores + self._no_fall).argmin(-1), scores)

    def is_free(self) -> Array:
        """Which entries are at neither bound."""
        return self._no_rise == self._no_fall
