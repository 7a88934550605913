"""One formula for a vector, (n,), or for a stack of them, (m, n), treated in the same calls."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

import numpy as np

from classics.numerics.arrays import Array, blocks

type Position = Any  # an index into a vector, or one into each row of a stack


def stacks_of_equal_length(vectors: list[Array]) -> Iterator[tuple[Any, Array]]:
    """Each vector once, as (its number, itself), or, if many are as short, as (numbers, stack).

    >>> [(number, stack.shape) for number, stack in stacks_of_equal_length([np.ones(2)] * 9)]
    [([0, 1, 2, 3, 4, 5, 6, 7, 8], (9, 2))]
    """
    by_length = defaultdict(list)
    for number, vector in enumerate(vectors):
        by_length[len(vector)].append(number)
    for n, numbers in by_length.items():
        for some in blocks(len(numbers), n * n, 2**20):
            if len(numbers[some]) < 8:  # a call on a stack costs as much as several on vectors
                yield from ((number, vectors[number]) for number in numbers[some])
            else:
                yield numbers[some], np.array([vectors[number] for number in numbers[some]])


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


def stacks_of_equal_values(ids: Array, budget: int) -> Iterator[Array]:
    """Stacks of about `budget` positions, in which each row lists all the positions of one id.

    >>> [stack.tolist() for stack in stacks_of_equal_values(np.array([2, 0, 2, 1]), 9)]
    [[[1], [3]], [[0, 2]]]
    """
    _, first, which, counts = np.unique_all(ids)
    order = np.argsort(first[which], kind="stable")
    for n in np.unique(counts).tolist():
        stack = order[counts[which[order]] == n].reshape(-1, n)
        yield from (stack[some] for some in blocks(len(stack), n, budget))
