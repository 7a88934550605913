"""Which columns of a table are predictors, and which only name the samples."""

from collections import Counter

import numpy as np

from classics.core.table import Table
from classics.core.text import listing, suggestion
from classics.data.columns import check_finite, interpret
from classics.data.dataset import Dataset
from classics.data.grid import Grid
from classics.data.identifiers import (
    is_name_of_id,
    is_plainly_names,
    likeliest_first,
    may_be_counts,
    names_samples,
)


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
    values = grid.values
    is_doubtful = np.any(grid.is_text, axis=0) | may_be_counts(values)
    is_empty = np.isnan(np.fmax.reduce(values, axis=0))
    features, identifiers, columns = [], [], {}
    for j in candidates:
        name = grid.names[j]
        may_name = name not in keep and j not in is_wanted
        if not (is_doubtful[j] or name in categorical or is_name_of_id(name)):
            features.append(j)
            continue
        is_heading = j == 0 and (grid.file_columns is not None or like is not None)
        if may_name and (is_heading or is_plainly_names(grid, j)):
            identifiers.append(j)
            continue
        kind = "categories" if name in categorical else "numbers" if j in is_wanted else ""
        column = interpret(grid, j, kind)
        is_empty[j] = bool(np.isnan(column.values).all())
        if may_name and names_samples(column, name, j == 0):
            identifiers.append(j)
        elif column.doubt and (like is None or j in is_wanted):
            raise ValueError(column.doubt)
        else:
            features.append(j)
            columns[j] = column

    if empty := [grid.names[j] for j in features if is_empty[j] and grid.names[j]]:
        notes.append(f"{len(empty)} column(s) hold no value: {listing(empty)}.")
    features = wanted or [j for j in features if not is_empty[j]]
    if described := [
        grid.names[j] or "(row names)" for j in identifiers if grid.file_columns is None or j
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
    return Table(X, names, levels), likeliest_first(grid, identifiers)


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
