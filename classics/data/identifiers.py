"""Columns that name the samples. They are never predictors, and where they repeat they group."""

import re

import numpy as np

from classics.data.columns import Column
from classics.data.grid import ID_NAME, MISSING, SOURCE, Grid
from classics.numerics.arrays import Array

FEWEST_GROUPS = 4


def is_name_of_id(name: str) -> bool:
    """Whether a column is headed as identifiers are, or not at all."""
    return name == "" or bool(ID_NAME.fullmatch(name))


def names_samples(column: Column, name: str, is_first: bool) -> bool:
    """Whether this is an identifier or free text."""
    observed = column.values[~np.isnan(column.values)]
    n, distinct = len(observed), len(np.unique(observed))
    is_whole = bool((observed == np.round(observed)).all())
    if name == "":
        is_called_id = distinct == n and (is_whole or is_first)
    else:  # two values under `case` or `sample` are kinds, and an `index` may be measured
        is_called_id = bool(ID_NAME.fullmatch(name)) and (is_whole or name.lower() != "index")
    if n == 0 or (is_called_id and distinct > min(n - 1, 2)):
        return n > 0
    if column.levels:
        return not column.doubt and (distinct == n > 4 or (distinct > 10 and n < 4 * distinct))
    steps = np.diff(observed)
    counts_on = n > 5 and abs(steps[0]) == 1 and (steps == steps[0]).all()
    is_shuffled_count = is_first and distinct == n and np.ptp(observed) == n - 1
    return is_whole and bool(counts_on or (n >= 10 and ((steps > 0).all() or is_shuffled_count)))


def may_be_counts(values: Array) -> Array:
    """For each column, whether its first rows run in order, as a count's would."""
    with np.errstate(invalid="ignore"):  # infinities are refused later
        steps = np.diff(values[:6], axis=0)
    return np.all(steps >= 1, axis=0) | np.all(steps == -1, axis=0)


def is_plainly_names(grid: Grid, j: int) -> bool:
    """Whether a long column is unique text under an identifier's name, and needs no closer look."""
    codes = grid.values[:, j]
    if not (len(codes) > 100 and is_name_of_id(grid.names[j]) and grid.is_text[:, j].all()):
        return False
    is_wordy = all(grid.words[int(code)][:1].isalpha() for code in codes[:100])
    return is_wordy and np.bincount(codes.astype(int)).max() == 1


def is_row_numbers(grid: Grid, j: int) -> bool:
    """Whether this is the unnamed column of numbers that R and pandas put first in a file."""
    is_unnamed = grid.file_columns is None and grid.names[j] in ("", "X", "Unnamed: 0", "index")
    return is_unnamed and all(text.isdecimal() for text in grid.texts(j))


def counts_the_rows(grid: Grid, j: int) -> bool:
    """Whether such a column says no more than each row's position."""
    if not is_row_numbers(grid, j):
        return False
    numbers = [int(text) for text in grid.texts(j)]
    return numbers[0] <= 1 and numbers == list(range(numbers[0], numbers[0] + len(numbers)))


def likeliest_first(grid: Grid, identifiers: list[int]) -> list[int]:
    """As names for the samples: no row numbers, then what is unique, then what is called so."""

    def rank(j: int) -> tuple[bool, ...]:
        repeats = len(set(grid.texts(j))) < len(grid.values)
        return is_row_numbers(grid, j), repeats, not is_name_of_id(grid.names[j])

    return sorted(identifiers, key=rank) if identifiers[1:] else identifiers


def as_groups(texts: list[str]) -> Array:
    """A number for each group. A sample without one is a group by itself."""
    first: dict[str, int] = {}
    return np.array([i if t in MISSING else first.setdefault(t, i) for i, t in enumerate(texts)])


def groups_of_repeats(identifiers: list[tuple[str, list[str]]]) -> tuple[str, Array] | None:
    """Of the (name, values) that repeat, a patient's or the like; else the one of fewest groups."""
    found = []
    for name, texts in identifiers:
        if len(set(texts)) < len(texts):
            groups, is_source = as_groups(texts), bool(re.search(SOURCE, name, re.IGNORECASE))
            if (2 if is_source else FEWEST_GROUPS) <= (count := len(set(groups))) < len(groups):
                found.append((not is_source, count, name or "name", groups))
    if not found:
        return None
    _, _, name, groups = min(found, key=lambda each: each[:2])
    return name, groups
