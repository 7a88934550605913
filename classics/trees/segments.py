"""Arithmetic on all the nodes of a level at once.

The members of the nodes lie end to end along the last axis of an array, so each node is
a segment of it. Sorting, summing and maximising within segments then take one NumPy call
each, however many nodes there are.
"""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from classics.numerics.arrays import Array

FULL_WEIGHT = 2**52  # a node's weight is at most this many units, so floats hold it exactly


class Segments:
    """`node` gives each member's node, in increasing order. No node is empty."""

    def __init__(self, node: Array) -> None:
        self.node = node
        self.count = int(node[-1]) + 1
        edges = node.searchsorted(np.arange(self.count + 1))
        self.starts, self.sizes = edges[:-1], edges[1:] - edges[:-1]

    def spread(self, values: Array) -> Array:
        """(..., members): each node's value, given to each of its members."""
        return values.repeat(self.sizes, axis=-1)

    def sums(self, values: Array) -> Array:
        """(..., nodes)"""
        return np.add.reduceat(values, self.starts, axis=-1)

    def running_sums(self, values: Array, sums: Array) -> Array:
        """Cumulative sums of whole numbers that start again in each node. Overwrites `values`.

        A node's last member takes its sum away again, and so gets 0. That is no loss: a cut
        after it has an empty side either way.
        """
        values[..., self.starts + self.sizes - 1] -= sums
        flat = values.ravel()
        return flat.cumsum(out=flat).reshape(values.shape)

    def first_reaching(self, values: Array, levels: Array) -> Array:
        """(rows, nodes): where in `values.ravel()` each node first reaches its level.

        If it never does, the position means nothing.
        """
        reached = (values >= self.spread(levels)).ravel().nonzero()[0]
        starts = self.starts + np.arange(0, values.size, values.shape[1])[:, None]
        return reached.take(reached.searchsorted(starts), mode="clip")

    def maxima(self, values: Array) -> Array:
        """(..., nodes)"""
        return np.maximum.reduceat(values, self.starts, axis=-1)

    def sorter(self, highest: int) -> Callable[[Array], tuple[Array, Array]]:
        """Orders the members of each node by each row of ranks: (the members, their ranks).

        Sorting integers is much faster than finding the order that sorts them, the more so if
        they are short. So each member becomes one key, and each node has a range of keys:

            key = start of the node's range + rank × 2^bits + place in the node.

        In a node of 6 members, bits is 3, and place 5 with rank 2 is the key start + 21.
        """
        bits = np.frexp(self.sizes - 1)[1]  # enough for a place in each node
        ranges = np.int64(highest + 1) << bits
        kind = np.int32 if ranges.sum() < 2**31 else np.int64
        first, shift = self.spread(self.starts), self.spread(bits.astype(kind))
        start = self.spread((ranges.cumsum() - ranges).astype(kind))
        start_and_place = start + (np.arange(len(first)) - first).astype(kind)
        place_mask = (1 << shift) - 1

        def sort(ranks: Array) -> tuple[Array, Array]:
            keys = ranks << shift
            keys += start_and_place
            keys.sort(axis=-1)
            keys -= start
            return first + (keys & place_mask), keys >> shift

        return sort

    def in_whole_units(self, weights: Array) -> tuple[Array, Array]:
        """The weights as whole numbers of a unit, at least 1; and each node's unit.

        Sums of integers are exact, so they cannot depend on the order of the cases. They are
        also ten times as fast as running sums of floats.
        """
        unit = np.ldexp(1 / FULL_WEIGHT, np.frexp(self.sums(weights))[1])
        units = (weights / self.spread(unit)).astype(np.int64)
        return units + (units == 0), unit


def take[Record: tuple[Any, ...]](record: Record, index: Any) -> Record:
    """The same index applied to each array of a named tuple."""
    return type(record)(*[field[index] for field in record])


def join[Record: tuple[Any, ...]](records: Sequence[Record], axis: int = 0) -> Record:
    """Named tuples of arrays, concatenated field by field."""
    if len(records) == 1:
        return records[0]
    return type(records[0])(*[np.concatenate(each, axis) for each in zip(*records, strict=True)])
