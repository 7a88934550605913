"""A float matrix that remembers the names of its columns, rows and categories."""

from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from typing import Any, Self

import numpy as np

from classics.core.text import listing, suggestion
from classics.numerics.arrays import Array

type Levels = dict[int, tuple[str, ...]]


class Table(np.ndarray[Any, Any]):
    """A NumPy array of cases × features, with names.

    A categorical column j holds the codes 0, 1, … of the words in `levels[j]`. A missing
    value is NaN. Indexing keeps the names and accepts them, as in `X[:, ["age", "thal"]]`.
    An operation that might move columns, such as `X.T`, forgets them.
    """

    names: Array | None = None
    row_names: Array | None = None
    levels: Levels = {}  # noqa: RUF012  (replaced, never changed in place)

    def __new__(
        cls, values: Any, names: Any = None, levels: Levels | None = None, row_names: Any = None
    ) -> Self:
        table = np.asarray(values, dtype=float).view(cls)
        table.names = None if names is None else np.asarray(names, dtype=object)
        table.row_names = None if row_names is None else np.asarray(row_names, dtype=object)
        table.levels = dict(levels or {})
        if table.names is not None and table.names.shape != table.shape[1:]:
            raise ValueError(f"{len(table.names)} names do not fit a table of shape {table.shape}.")
        return table

    @property
    def labels(self) -> Array:
        """The names of the columns, or x0, x1, … if they have none."""
        return default_names(self.shape[1]) if self.names is None else self.names

    def with_values(self, values: Array) -> Table:
        """Other numbers under the same names."""
        return Table(values, self.names, self.levels, self.row_names)

    def __getitem__(self, key: Any) -> Any:
        values = np.asarray(self)
        parts = key if isinstance(key, tuple) else (key, slice(None))
        if self.ndim != 2 or len(parts) != 2:
            return values[key]
        rows, columns = (slice(None) if part is Ellipsis else part for part in parts)
        if isinstance(columns, str):
            columns = find_columns([columns], self.labels)[0]
        elif isinstance(columns, list | tuple) and any(isinstance(c, str) for c in columns):
            columns = find_columns(columns, self.labels)
        elif not (_is_selection(rows) and _is_selection(columns)):
            return values[key]
        part = values[rows, columns]
        if np.ndim(part) != 2:
            return part
        row_names = None if self.row_names is None else self.row_names[rows]
        if isinstance(columns, slice) and columns == slice(None):
            return Table(part, self.names, self.levels, row_names)
        kept = np.arange(self.shape[1])[columns].tolist() if self.levels else []
        levels = {new: self.levels[old] for new, old in enumerate(kept) if old in self.levels}
        return Table(part, None if self.names is None else self.names[columns], levels, row_names)

    def __array_wrap__(self, array: Any, context: Any = None, return_scalar: bool = False) -> Any:
        """Arithmetic cell by cell keeps the names. Any other result is a plain array."""
        if array is self:
            return self
        array = np.asarray(array)
        by_cell = context is not None and context[0].signature is None
        if by_cell and array.shape == self.shape and array.dtype == float and self.ndim == 2:
            return Table(array, self.names, None, self.row_names)
        return array[()] if return_scalar else array

    def copy(self, order: Any = "C") -> Any:
        return self.with_values(np.asarray(self).copy(order))

    def sort(self, *args: Any, **options: Any) -> None:
        self.names, self.row_names, self.levels = None, None, {}
        super().sort(*args, **options)

    def __deepcopy__(self, memo: Any) -> Any:
        return self.copy()

    def __reduce__(self) -> Any:
        return Table, (np.asarray(self), self.names, self.levels, self.row_names)


def _is_selection(index: Any) -> bool:
    return isinstance(index, slice) or np.ndim(index) == 1


@lru_cache(maxsize=8)
def default_names(p: int) -> Array:
    """x0, x1, …"""
    names = np.array([f"x{j}" for j in range(p)], dtype=object)
    names.flags.writeable = False
    return names


def find_columns(wanted: Sequence[int | str] | Array, names: Array) -> list[int]:
    """The positions of columns given by name or by number."""
    position = {name: j for j, name in enumerate(names)}
    repeats = Counter(names)
    absent = [name for name in wanted if isinstance(name, str) and name not in position]
    if absent:
        raise ValueError(f"There is no column {listing(absent)}.{suggestion(absent[0], names)}")
    for column in wanted:
        if isinstance(column, str):
            if repeats[column] > 1:
                raise ValueError(f"Several columns are named {column!r}, so it is ambiguous.")
        elif not (isinstance(column, int | np.integer) and 0 <= column < len(names)):
            raise ValueError(f"A column is a name or a number below {len(names)}, not {column!r}.")
    return [position[column] if isinstance(column, str) else int(column) for column in wanted]
