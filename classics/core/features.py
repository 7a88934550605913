"""Turn whatever users pass as X into a checked Table, at fitting and at prediction."""

import re
from collections.abc import Sequence
from datetime import date, time, timedelta
from typing import Any

import numpy as np

from classics.core.table import Levels, Table, find_columns
from classics.core.text import listing
from classics.numerics.arrays import Array, Data

LARGEST = 1e150  # beyond this, sums of squares overflow
SMALLEST = 1e-150  # below this, they vanish
NUMERAL = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?")
TIMES = (date, time, timedelta, np.datetime64, np.timedelta64)


def as_table(X: Data) -> Table:
    """X as floats, with its names if it has any, and its columns of text as codes."""
    if hasattr(X, "tocsr"):
        raise TypeError("X is a sparse matrix; pass X.toarray().")
    is_frame = hasattr(X, "columns") and hasattr(X, "dtypes")
    names = [str(name) for name in X.columns] if is_frame else None
    row_names = getattr(X, "index", None) if is_frame else None
    declared = _declared_categorical(X) if is_frame else set()
    cells = X.to_numpy() if is_frame else _as_array(X)
    _check_shape(cells.shape)
    if isinstance(X, Table) and X.dtype == float:
        return X
    if cells.dtype.kind == "c":
        raise ValueError("Complex data not supported: X must hold real numbers.")
    if cells.dtype.kind in "mM":
        raise _times_refused("x0")
    if cells.dtype.kind in "biuf" and not declared:
        return Table(cells, names, None, row_names)

    table = Table(np.empty(cells.shape), names, None, row_names)
    for j, name in enumerate(table.labels):
        table[:, j], words = _read_column(cells[:, j].tolist(), name, j in declared)
        if words:
            table.levels[j] = words
    return table


def _as_array(X: Data) -> Array:
    if type(X).__name__ == "MaskedArray":
        return X.data if X.dtype.kind in "mM" else X.astype(float).filled(np.nan)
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


def _declared_categorical(frame: Data) -> set[int]:
    """The columns of a categorical type. Those of a temporal type are refused."""
    kinds = [type(dtype).__name__ for dtype in frame.dtypes]
    for name, dtype, kind in zip(frame.columns, frame.dtypes, kinds, strict=True):
        is_polars_time = kind in ("Date", "Datetime", "Duration", "Time")
        if is_polars_time or kind == "PeriodDtype" or getattr(dtype, "kind", "") in ("m", "M"):
            raise _times_refused(name)
    categorical = ("CategoricalDtype", "Categorical", "Enum")  # pandas, polars, polars
    return {j for j, kind in enumerate(kinds) if kind in categorical}


def _times_refused(name: str) -> TypeError:
    return TypeError(
        f"Column {name!r} holds dates or times. Turn them into numbers, such as days since a start."
    )


def is_missing(value: Any) -> bool:
    """Whether this is None, NaN, or pandas' NA or NaT."""
    return value is None or type(value).__name__ == "NAType" or bool(value != value)


def _read_column(cells: list[Any], name: str, is_declared: bool) -> tuple[Any, tuple[str, ...]]:
    """The numbers, or the codes and their words. Text is a word even if it reads as a number."""
    types = set(map(type, cells))
    if types <= {float, int, bool} and not is_declared:
        return cells, ()
    cells = [None if is_missing(cell) else cell for cell in cells]
    types = set(map(type, cells)) - {type(None)}
    is_text = [issubclass(each, str | bytes) for each in types]
    if is_declared or all(is_text):
        return code_words([None if cell is None else word_for(cell) for cell in cells])
    if any(is_text):
        word = next(cell for cell in cells if isinstance(cell, str | bytes))
        raise ValueError(f"Column {name!r} mixes numbers and text ({word!r}).")
    if any(issubclass(each, TIMES) for each in types):
        raise _times_refused(name)
    try:
        return [np.nan if cell is None else float(cell) for cell in cells], ()
    except TypeError as error:
        raise TypeError(f"Column {name!r}: {error}.") from error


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


def check_values(
    table: Table, owner: str, *, missing: bool, categories: bool, tiny: bool = False
) -> None:
    """Refuse infinities, and the missing values, categories or tiny units that are not allowed."""
    if table.levels and not categories:
        raise ValueError(
            f"{owner} needs numbers, but column {listing(table.labels[list(table.levels)])} is "
            "categorical. Put Indicators() before it in a Pipeline."
        )
    values = np.asarray(table)
    flat = values.ravel(order="K")
    if not np.vdot(flat, flat) < LARGEST**2:  # one quick pass clears ordinary data
        _check_finite(table, owner, missing)
    if not tiny:
        check_spreads(table)


def _check_finite(table: Table, owner: str, missing: bool) -> None:
    values = np.asarray(table)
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


def check_spreads(table: Table) -> None:
    """Refuse a column that varies so little that its variance would be taken for 0."""
    values, suspects = np.asarray(table), np.arange(table.shape[1])
    # Floats of ordinary size cannot differ by so little, so one such value clears its column.
    for some in values[:1], values[:: 1 + len(values) // 256]:
        suspects = suspects[~(np.abs(some[:, suspects]) > 1e20 * SMALLEST).any(axis=0)]
        if len(suspects) == 0:
            return
    spreads = np.fmax.reduce(values[:, suspects]) - np.fmin.reduce(values[:, suspects])
    if (is_tiny := (spreads > 0) & (spreads < SMALLEST)).any():
        name = table.labels[suspects[is_tiny][0]]
        raise ValueError(
            f"Column {name!r} varies by under {SMALLEST}, too small to square: rescale it."
        )


def align(table: Table, names: Array | None, levels: Levels, p: int, owner: str) -> Table:
    """New cases in the layout of the learning set: its column order and its category codes.

    Columns are matched by name when both sides have names, and by position otherwise.
    A category that the learning set lacked becomes a missing value. A plain array of numbers
    is taken to hold the codes, as `np.asarray` of a Table does.
    """
    if names is not None and table.names is not None:
        if table.names is not names and not np.array_equal(table.names, names):
            table = table[:, find_columns(names, table.names)]
    elif table.shape[1] != p:
        raise ValueError(
            f"X has {table.shape[1]} features, but {owner} is expecting {p} features as input."
        )
    values = np.asarray(table)
    if table.names is None and not table.levels:
        _check_codes_are_unambiguous(levels, table.labels if names is None else names)
    elif table.levels != levels:
        values = values.copy()
        for j in {*levels, *table.levels}:
            values[:, j] = _recode(
                values[:, j], table.levels.get(j), levels.get(j), table.labels[j]
            )
    return Table(values, names, levels, table.row_names)


def _check_codes_are_unambiguous(levels: Levels, names: Array) -> None:
    for j, words in levels.items():
        if any(NUMERAL.fullmatch(word) and float(word) != k for k, word in enumerate(words)):
            raise ValueError(
                f"Column {names[j]!r} has the numbered categories {listing(words)}, which in a "
                "plain array cannot be told from codes. Pass a frame or Table with column names."
            )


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
