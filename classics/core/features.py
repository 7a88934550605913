"""Turn whatever users pass as X into a checked Table, at fitting and at prediction."""

from collections.abc import Collection, Sequence
from contextlib import suppress
from typing import Any

import numpy as np

from classics.core.table import Levels, Table, find_columns
from classics.core.text import listing
from classics.numerics.arrays import Array, Data

LARGEST = 1e150  # beyond this, sums of squares overflow


def as_table(
    X: Data, names_at_fit: Array | None = None, categorical: Collection[int] = ()
) -> Table:
    """X as floats, with its names if it has any, and its columns of words as codes.

    In a column that was `categorical` at fitting, text is a word even if it reads as a number.
    """
    if hasattr(X, "tocsr"):
        raise TypeError("X is a sparse matrix; pass X.toarray().")
    is_frame = hasattr(X, "columns") and hasattr(X, "dtypes")
    cells = X.to_numpy() if is_frame else _as_array(X)
    _check_shape(cells.shape)
    if isinstance(X, Table) and X.dtype == float:
        return X
    if cells.dtype.kind == "c":
        raise ValueError("Complex data not supported: X must hold real numbers.")
    names = [str(name) for name in X.columns] if is_frame else None
    row_names = X.index if is_frame and hasattr(X, "index") else None
    declared = _declared_categorical(list(X.dtypes)) if is_frame else set()
    if cells.dtype.kind in "biuf" and not declared:
        return Table(cells, names, None, row_names)

    table = Table(np.empty(cells.shape), names, None, row_names)
    if names is not None and names_at_fit is not None:
        wanted = set(names_at_fit[list(categorical)])
        categorical = {j for j, name in enumerate(names) if name in wanted}
    for j, name in enumerate(table.labels):
        column = cells[:, j].tolist()
        is_words = j in categorical and any(isinstance(cell, str) for cell in column)
        table[:, j], words = _read_column(column, name, j in declared or is_words)
        if words:
            table.levels[j] = words
    return table


def _as_array(X: Data) -> Array:
    if type(X).__name__ == "MaskedArray":
        return X.astype(float).filled(np.nan)
    try:
        cells = np.asarray(X)
    except ValueError as error:
        raise ValueError("The rows of X differ in length.") from error
    # NumPy would turn the numbers and NaN beside a word into text.
    return np.asarray(X, dtype=object) if cells.dtype.kind in "US" else cells


def _check_shape(shape: tuple[int, ...]) -> None:
    if len(shape) != 2:
        raise ValueError(
            f"X must be a table of cases × features, but its shape is {shape}. Reshape your data "
            "with X.reshape(-1, 1) for one feature, or X.reshape(1, -1) for one case."
        )
    if 0 in shape:
        what = "case(s)" if shape[0] == 0 else "feature(s)"
        raise ValueError(f"X has 0 {what} (shape={shape}) while a minimum of 1 is required.")


def _declared_categorical(dtypes: list[Any]) -> set[int]:
    kinds = ("CategoricalDtype", "Categorical", "Enum")  # pandas, polars, polars
    return {j for j, dtype in enumerate(dtypes) if type(dtype).__name__ in kinds}


def is_missing(value: Any) -> bool:
    """Whether this is None, NaN, or pandas' NA or NaT."""
    return value is None or type(value).__name__ == "NAType" or bool(value != value)


def _read_column(cells: list[Any], name: str, categorical: bool) -> tuple[Any, tuple[str, ...]]:
    if not categorical:
        with suppress(TypeError, ValueError):
            return list(map(float, cells)), ()
    cells = [None if is_missing(cell) else cell for cell in cells]
    if not categorical:
        try:
            return [np.nan if cell is None else float(cell) for cell in cells], ()
        except TypeError as error:
            raise TypeError(f"Column {name!r}: {error}.") from error
        except ValueError:
            if not all(cell is None or isinstance(cell, str) for cell in cells):
                word = next(cell for cell in cells if isinstance(cell, str))
                raise ValueError(f"Column {name!r} mixes numbers and text ({word!r}).") from None
    return code_words([None if cell is None else word_for(cell) for cell in cells])


def word_for(value: Any) -> str:
    """The name of a category, the same for 2 and 2.0."""
    return str(int(value)) if isinstance(value, float) and value.is_integer() else str(value)


def code_words(words: Sequence[str | None]) -> tuple[list[float], tuple[str, ...]]:
    """Each word's position among the sorted distinct words (NaN for None), and those words."""
    levels = tuple(sorted({word for word in words if word is not None}))
    return _codes(words, levels), levels


def _codes(words: Sequence[str | None], levels: tuple[str, ...]) -> list[float]:
    code: dict[str | None, float] = {word: float(i) for i, word in enumerate(levels)}
    return [code.get(word, np.nan) for word in words]


def check_values(table: Table, owner: str, *, missing: bool, categories: bool) -> None:
    """Refuse infinities, and the missing values or categories that `owner` cannot use."""
    if table.levels and not categories:
        raise ValueError(
            f"{owner} needs numbers, but column {listing(table.labels[list(table.levels)])} is "
            "categorical. Put Indicators() before it in a Pipeline."
        )
    values = np.asarray(table)
    flat = values.ravel(order="K")
    if np.vdot(flat, flat) < LARGEST**2:  # one quick pass clears ordinary data
        return
    too_large = (values > LARGEST) | (values < -LARGEST)
    if too_large.any():
        row, j = np.argwhere(too_large)[0]
        raise ValueError(
            f"Column {table.labels[j]!r} holds {values[row, j]} in row {row}. "
            f"Values must be finite and within ±{LARGEST}."
        )
    if not missing and np.isnan(values).any():
        row, j = np.argwhere(np.isnan(values))[0]
        raise ValueError(
            f"Column {table.labels[j]!r} has a missing value (NaN) in row {row}, which {owner} "
            "cannot use. Put Impute() before it in a Pipeline."
        )


def align(table: Table, names: Array | None, levels: Levels, p: int, owner: str) -> Table:
    """New cases in the layout of the learning set: its column order and its category codes.

    Columns are matched by name when both sides have names, and by position otherwise.
    A category that the learning set lacked becomes a missing value.
    """
    if names is not None and table.names is not None:
        if table.names is not names and not np.array_equal(table.names, names):
            table = table[:, find_columns(names, table.names)]
    elif table.shape[1] != p:
        raise ValueError(
            f"X has {table.shape[1]} features, but {owner} is expecting {p} features as input."
        )
    values = np.asarray(table)
    holds_codes = table.names is None and not table.levels
    if table.levels == levels and table.names is names:
        return table
    if table.levels != levels and not holds_codes:
        values = values.copy()
        for j in {*levels, *table.levels}:
            values[:, j] = _recode(
                values[:, j], table.levels.get(j), levels.get(j), table.labels[j]
            )
    return Table(values, names, levels, table.row_names)


def _recode(
    column: Array, given: tuple[str, ...] | None, learned: tuple[str, ...] | None, name: str
) -> Array:
    if learned is None:
        raise ValueError(f"Column {name!r} held numbers at fitting, but is categorical here.")
    observed = ~np.isnan(column)
    distinct, which = np.unique(column[observed], return_inverse=True)
    words = [given[int(value)] if given else word_for(value) for value in distinct.tolist()]
    if not given and words and set(words).isdisjoint(learned):
        raise ValueError(f"Column {name!r} held {listing(learned)} at fitting, but numbers here.")
    recoded = column.copy()
    recoded[observed] = np.array(_codes(words, learned))[which]
    return recoded
