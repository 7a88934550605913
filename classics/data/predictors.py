"""Which columns of a table are predictors, and which only name the samples."""

from collections import Counter

import numpy as np

from classics.core.arrays import Array
from classics.core.table import Table
from classics.core.text import listing, suggestion
from classics.data.columns import (
    ID_NAME,
    Column,
    check_finite,
    interpret,
    is_plainly_names,
    names_samples,
)
from classics.data.dataset import Dataset
from classics.data.grid import Grid


def choose_features(
    grid: Grid,
    candidates: list[int],
    keep: set[str],
    categorical: set[str],
    like: Dataset | None,
    notes: list[str],
) -> tuple[Table, list[int]]:
    """The features, and the columns that identify the samples, the likeliest name first."""
    wanted = None if like is None else _same_features(grid, like.feature_names)
    is_wanted = set(wanted or ())
    has_text, values = np.any(grid.is_text, axis=0), grid.values
    with np.errstate(invalid="ignore"):  # infinities are refused below
        counts_on: Array = np.all(np.abs(np.diff(values[:6], axis=0)) == 1, axis=0)
    is_empty = np.isnan(np.fmax.reduce(values, axis=0))
    features, identifiers, columns = [], [], {}
    for j in candidates:
        name = grid.names[j]
        if not (has_text[j] or counts_on[j] or name in categorical or ID_NAME.fullmatch(name)):
            features.append(j)
            continue
        if name not in keep and j not in is_wanted and is_plainly_names(grid, j):
            identifiers.append(((False, False, False), j))
            continue
        kind = "categories" if name in categorical else "numbers" if j in is_wanted else ""
        column = interpret(grid, j, kind)
        is_empty[j] = bool(np.isnan(column.values).all())
        is_heading = j == 0 and (
            grid.file_columns is not None or (like is not None and bool(column.levels))
        )
        if (
            name not in keep
            and j not in is_wanted
            and (is_heading or names_samples(column, name, j == 0))
        ):
            identifiers.append((_rank_as_name(column, name), j))
        elif column.doubt and (like is None or j in is_wanted):
            raise ValueError(column.doubt)
        else:
            features.append(j)
            columns[j] = column

    if empty := [grid.names[j] for j in features if is_empty[j] and grid.names[j]]:
        notes.append(f"{len(empty)} column(s) hold no value: {listing(empty)}.")
    features = wanted or [j for j in features if not is_empty[j]]
    if described := [
        grid.names[j] or "(row names)" for _, j in identifiers if grid.file_columns is None or j
    ]:
        notes.append(f"Identifiers, which are never predictors: {listing(described)}.")
    if not features:
        raise ValueError(
            f"{grid.path} has no feature left. {' '.join(notes)} --keep retains a column."
        )
    X = values.take(features, axis=1)
    levels: dict[int, tuple[str, ...]] = {}
    for position, j in enumerate(features):
        if j in columns:
            X[:, position] = columns[j].values
            levels |= {position: columns[j].levels} if columns[j].levels else {}
    for position, words in levels.items():
        if len({word.casefold().rstrip(".") for word in words}) < len(words):
            name = grid.names[features[position]]
            notes.append(f"Check {name!r}: {listing(words)} count as different categories.")
    check_finite(grid, X, np.array(features))
    names = [grid.names[j] or f"column {j + 1}" for j in features]
    return Table(X, names, levels), [j for _, j in sorted(identifiers)]


def _rank_as_name(column: Column, name: str) -> tuple[bool, bool, bool]:
    """Sorts first: what is unique, then text before a count, then what is called an identifier."""
    has_repeats = len(np.unique(column.values)) < len(column.values)
    return has_repeats, not (column.levels and ID_NAME.fullmatch(name)), not ID_NAME.fullmatch(name)


def _same_features(grid: Grid, names: list[str]) -> list[int]:
    """By name. A name that occurs twice is ambiguous unless the order is the same."""
    own, wanted = [name or f"column {j + 1}" for j, name in enumerate(grid.names)], set(names)
    found = [j for j, name in enumerate(own) if name in wanted]
    if [own[j] for j in found] == names:
        return found
    position, counts = {own[j]: j for j in found}, Counter(own) | Counter(names)
    if absent := [name for name in names if name not in position]:
        raise ValueError(
            f"{grid.path} lacks the feature(s) "
            f"{listing(absent)}.{suggestion(absent[0], set(own) - wanted)}"
        )
    if repeated := [name for name in position if counts[name] > 1]:
        raise ValueError(
            f"{grid.path}: {listing(repeated)} names several columns, so they cannot be matched. "
            "Rename them, or keep their order."
        )
    return [position[name] for name in names]
