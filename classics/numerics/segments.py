"""Sums and minima within many short lists at once, which lie end to end in one array."""

import numpy as np

from classics.numerics.arrays import Array


class Segments:
    """A division of the last axis of an array into consecutive pieces, none of them empty.

    >>> pieces, values = Segments(np.array([2, 3])), np.array([4, 4, 1, 5, 2])
    >>> pieces.sums(values), pieces.minima(values), pieces.varies(values)
    (array([8, 8]), array([4, 1]), array([False,  True]))
    >>> pieces.spread(np.array([7, 9]))
    array([7, 7, 9, 9, 9])
    """

    def __init__(self, sizes: Array) -> None:
        self.sizes, self.ends = sizes, sizes.cumsum()
        self.starts = self.ends - sizes

    def __len__(self) -> int:
        return len(self.sizes)

    def spread(self, values: Array) -> Array:
        """(..., elements): the value of each segment, repeated for each of its elements."""
        return values.repeat(self.sizes, axis=-1)

    def slices(self) -> list[slice]:
        """Where each segment lies."""
        return list(map(slice, self.starts.tolist(), self.ends.tolist(), strict=True))

    def owners(self) -> Array:
        """(elements,): the number of each element's segment."""
        return self.spread(np.arange(len(self)))

    def sums(self, values: Array) -> Array:
        """(..., segments)"""
        return np.add.reduceat(values, self.starts, axis=-1, dtype=np.result_type(values, np.int32))

    def minima(self, values: Array) -> Array:
        """(..., segments)"""
        return np.minimum.reduceat(values, self.starts, axis=-1)

    def varies(self, values: Array) -> Array:
        """(segments,): whether a segment holds two different values."""
        return self.minima(values) < np.maximum.reduceat(values, self.starts)

    def in_whole_units(self, values: Array) -> tuple[Array, Array | None]:
        """The values as integers, and (..., segments) each segment's unit; None if they were so.

        The unit is so small that only the last bit of a segment's sum is lost. Sums of integers
        are exact in any order, and their running sums are far quicker than those of floats.
        """
        if values.dtype.kind == "i":
            return values, None
        exponent = np.frexp(self.sums(np.abs(values)))[1]
        unit = np.ldexp(1.0, np.maximum(exponent, -1000) - 52)
        return np.ceil(values / self.spread(unit)).astype(np.int64), unit


def as_integers_if_whole(values: Array) -> Array:
    """The values as short integers, which are quicker to add up, if that loses nothing."""
    is_whole = np.abs(values).sum() < 2**31 and (values == values.round()).all()
    return values.astype(np.int32) if is_whole else values
