"""Read a table as people save it. docs/own-data.md gives the rules.

What is ambiguous gets a message with the line, the column and the remedy. The messages name
the options of the command; the arguments here have the same names.
"""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np

from classics.core.arrays import Array
from classics.core.checks import check_choice
from classics.core.table import Table
from classics.core.text import listing
from classics.data.columns import ID_NAME, as_labels
from classics.data.dataset import Dataset
from classics.data.grid import MISSING, Grid, read_grid
from classics.data.predictors import choose_features
from classics.data.sample_sheet import only_label, rows_of_samples

Names = str | Sequence[str]


def read_table(
    path: str | Path,
    label: str | None = None,
    *,
    labels: str | Path | None = None,
    transpose: bool = False,
    group: str | None = None,
    drop: Names = (),
    keep: Names = (),
    categorical: Names = (),
    decimal: str | None = None,
    encoding: str = "utf-8",
    continuous: bool = False,
    like: Dataset | None = None,
) -> Dataset:
    """A Dataset from a delimited text file, with the classes in the column `label`.

    `labels` is a sample sheet that holds that column instead, matched by sample name.
    `transpose` says that the features are in rows. `group` is a column such as the patient.
    Identifiers are set aside unless they are in `keep` or `categorical`; `drop` removes more.
    With `continuous` the response is a number. With `like`, exactly that dataset's features are
    read, as for new samples. Without a label, `y` is empty. `notes` says what was set aside.
    """
    drop, keep, categorical = (
        [x] if isinstance(x, str) else list(x) for x in (drop, keep, categorical)
    )
    if like is not None:
        categorical = like.X.labels[list(like.X.levels)].tolist()
    read = partial(
        read_grid,
        encoding=_known(encoding),
        decimal=decimal and check_choice(decimal, "decimal", ".,"),
    )
    sheet = None if labels is None else read(Path(labels), a_name=label, as_text=None)
    if sheet is not None and label is None:
        label = only_label(sheet)
    spelled = [name for name in (label, group, *categorical) if name is not None]
    grid = read(
        Path(path),
        a_name=None if transpose or labels else label,
        as_text=() if transpose else spelled,
    )
    notes: list[str] = []
    if transpose:
        grid, drop = _transposed(grid, drop, notes)

    if labels is None:
        grid.require([name for name in (label, group) if name is not None], once=True)
    grid.require([*drop, *keep, *categorical] if like is None else [])
    taken = {label, group, *drop} - {None}
    others = [j for j, name in enumerate(grid.names) if name not in taken]
    X, identifiers = choose_features(
        grid, others, {*keep, *categorical}, set(categorical), like, notes
    )
    samples = grid.texts(identifiers[0]) if identifiers else None
    if samples is None and group in grid.names:
        samples = grid.texts(grid.names.index(str(group)))
    data = Dataset(Table(X, X.names, X.levels, samples), np.empty(0), Path(path).name)

    if sheet is None:
        sheet, rows = grid, np.arange(len(X))
    else:
        rows = rows_of_samples(sheet, samples, str(label), grid.path, notes)
    if group is not None:
        source, at = (grid, np.arange(len(X))) if group in grid.names else (sheet, rows)
        data = replace(data, groups=_groups(_column(source, group, at)))
    elif label is not None:
        data = replace(data, groups=_repeated_names(grid, identifiers, notes))
    if label is None:
        return replace(data, notes=tuple(notes))

    j = sheet.names.index(label)
    known, y = as_labels(
        _column(sheet, label, rows), sheet, lambda i: sheet.place(rows[i], j), continuous
    )
    if not known.all():
        unlabelled = np.array(data.sample_names)[~known]
        notes.append(
            f"{len(unlabelled)} row(s) without a label are set aside: {listing(unlabelled)}."
        )
        named = Table(X, X.names, X.levels, data.sample_names)
        data = replace(data, X=named, y=known).subset(known)
    return replace(data, y=y, notes=tuple(notes))


def _known(encoding: str) -> str:
    try:
        "x".encode(encoding)
    except LookupError:
        raise ValueError(
            f"There is no encoding {encoding!r}. Try utf-8, cp1252 or utf-16."
        ) from None
    return encoding


def _transposed(grid: Grid, drop: list[str], notes: list[str]) -> tuple[Grid, list[str]]:
    """Columns of text beside columns of numbers describe the features, and are no samples."""
    text_share = grid.is_text.mean(axis=0)
    is_note = (text_share > 0.9) & (text_share.min() < 0.5)
    is_note |= np.isnan(grid.values).all(axis=0) & (np.array(grid.names) == "")
    if described := [name for name in np.array(grid.names)[1:][is_note[1:]].tolist() if name]:
        notes.append(f"Set aside as descriptions of the features: {listing(described)}.")
    kept = np.flatnonzero(~is_note & ~np.isin(grid.names, drop) & (np.arange(len(is_note)) > 0))
    if len(kept) == 0:
        raise ValueError(f"{grid.path} has no column of samples left.")
    return grid.transposed(kept), [name for name in drop if name not in grid.names]


def _column(grid: Grid, name: str, rows: Array) -> list[str]:
    grid.require([name], once=True)
    texts = [*grid.texts(grid.names.index(name)), ""]
    return [texts[i] for i in rows.tolist()]


def _groups(texts: list[str]) -> Array:
    """A number for each group. A sample without one is a group by itself."""
    if len(set(texts)) == len(texts):
        return np.arange(len(texts))
    first: dict[str, int] = {}
    return np.array([i if t in MISSING else first.setdefault(t, i) for i, t in enumerate(texts)])


def _repeated_names(grid: Grid, identifiers: list[int], notes: list[str]) -> Array | None:
    """An identifier that repeats marks samples of one source, which must not be split."""
    for j in identifiers[::-1]:
        groups = _groups(grid.texts(j))
        if (j == identifiers[0] or ID_NAME.fullmatch(grid.names[j])) and 1 < np.count_nonzero(
            np.bincount(groups)
        ) < len(groups):
            notes.append(
                f"Samples with the same {grid.names[j] or 'name'} stay on one side of every split."
            )
            return groups
    return None
