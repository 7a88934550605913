"""Named tuples of arrays, handled as one array. A field may be another such tuple, or None."""

from collections.abc import Sequence
from typing import Any

import numpy as np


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


def join[Record](records: Sequence[Record], axis: int = 0) -> Record:
    """Records concatenated field by field. A field is None if it is so in any of them."""
    first: Any = records[0]
    if len(records) == 1:
        return first
    fields: list[Any] = []
    for parts in zip(*records, strict=True):
        if isinstance(parts[0], np.ndarray):
            fields.append(np.concatenate(parts, axis))
        else:
            fields.append(join(parts, axis) if all(parts) else None)
    return first._make(fields)


def put(record: Any, index: Any, values: Any) -> None:
    """record[index] = values, for every array of a record."""
    for field, value in zip(record, values, strict=True):
        if isinstance(field, np.ndarray):
            field[index] = value
        else:
            put(field, index, value)
