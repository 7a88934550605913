"""Indexing. A record is a named tuple whose fields are arrays, other records or None."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from classics.numerics.arrays import Array


def entries(M: Any, i: Array, j: Array) -> Array:
    """M[i, j], but quicker for a row-major array. Booleans in j count as 0 and 1."""
    return M.take(i * M.shape[1] + j) if isinstance(M, np.ndarray) else M[i, j]


def take[Record](record: Record, index: Any) -> Record:
    """The same index applied to every array of a record.

    >>> from collections import namedtuple
    >>> Point = namedtuple("Point", "x y")
    >>> take(Point(np.arange(5), None), [4, 0])
    Point(x=array([4, 0]), y=None)
    """
    fields: Any = record
    return fields._make(
        [f[index] if isinstance(f, np.ndarray) else f and take(f, index) for f in fields]
    )


def join[Record](records: Sequence[Record]) -> Record:
    """Records concatenated field by field. A field is None if it is so in any of them."""
    first: Any = records[0]
    if len(records) == 1:
        return first
    return first._make(
        np.concatenate(f) if isinstance(f[0], np.ndarray) else join(f) if all(f) else None
        for f in zip(*records, strict=True)
    )


def put(record: Any, index: Any, values: Any) -> None:
    """record[index] = values, for every array of a record."""
    for field, value in zip(record, values, strict=True):
        if isinstance(field, np.ndarray):
            field[index] = value
        elif field:
            put(field, index, value)
