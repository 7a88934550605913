"""Read a table as people save it. docs/own-data.md gives the rules.

What is ambiguous gets a message with the line, the column and the remedy. The messages name
the options of the command; the arguments here have the same names.
"""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np

from classics.core.checks import check_choice
from classics.core.table import Table
from classics.core.text import listing
from classics.data.columns import as_labels
from classics.data.dataset import Dataset
from classics.data.grid import ID_NAME, Grid
from classics.data.identifiers import as_groups, groups_of_repeats, is_row_numbers
from classics.data.parsing import read_grid
from classics.data.predictors import choose_features
from classics.data.sample_sheet import only_label, rows_of_samples
from classics.numerics.arrays import Array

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
    header: bool = True,
    independent: bool = False,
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
        a_name=None if transpose or labels else label if like is None else like.feature_names[0],
        as_text=() if transpose else spelled,
        header=header,
    )
    notes: list[str] = []
    if like is not None and not transpose:
        _check_not_shifted(grid)
    if transpose:
        grid, drop = _transposed(grid, drop, notes)

    if labels is None:
        grid.require([name for name in (label, group) if name is not None], once=True)
    if like is None:
        grid.require(
            [
                name
                for name in (*drop, *keep, *categorical)
                if sheet is None or name not in sheet.names
            ]
        )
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
        rows = rows_of_samples(sheet, str(label), grid, identifiers, notes)
    if group is not None:
        source, at = (grid, np.arange(len(X))) if group in grid.names else (sheet, rows)
        data = replace(data, groups=as_groups(_column(source, group, at)), grouped_by=group)
    elif label is not None and not independent:
        sources = [(grid.names[j], grid.texts(j)) for j in identifiers]
        if sheet is not grid:
            named_ids = [name for name in sheet.names if ID_NAME.fullmatch(name)]
            sources += [
                (name, _column(sheet, name, rows))
                for name in named_ids
                if name not in (label, *drop)
            ]
        if found := groups_of_repeats(sources):
            data = replace(data, groups=found[1], grouped_by=found[0], is_grouping_automatic=True)
    if label is None:
        return replace(data, notes=tuple(notes))

    j = sheet.names.index(label)
    known, y = as_labels(
        _column(sheet, label, rows), sheet, lambda i: sheet.place(int(rows[i]), j), continuous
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


def _check_not_shifted(grid: Grid) -> None:
    """A lone row with one cell too many looks like R's row names, and would shift every value."""
    if len(grid.values) == 1 and grid.names[0] == "" and ID_NAME.fullmatch(grid.names[1]):
        first, second = (grid.notation.number(grid.texts(j)[0]) for j in (0, 1))
        if first is None and second is not None:
            raise ValueError(
                f"{grid.place(0, 1)}: the row seems to have one cell more than the header. Mend "
                "it, or give its first column a heading."
            )


def _transposed(grid: Grid, drop: list[str], notes: list[str]) -> tuple[Grid, list[str]]:
    """Columns of text beside columns of numbers describe the features, and are no samples."""
    words = grid.share_of_words()
    is_note = (words > 0.9) & (words.min() < 0.5)
    heading = int(is_row_numbers(grid, 0) and is_note[1])  # the column that names the features
    is_note[: heading + 1] = False
    is_note |= np.isnan(grid.values).all(axis=0) & (np.array(grid.names) == "")
    if described := [name for name in np.array(grid.names)[1:][is_note[1:]].tolist() if name]:
        notes.append(f"Set aside as descriptions of the features: {listing(described)}.")
    kept = np.flatnonzero(
        ~is_note & ~np.isin(grid.names, drop) & (np.arange(len(is_note)) > heading)
    )
    if len(kept) == 0:
        raise ValueError(f"{grid.path} has no column of samples left.")
    return grid.transposed(heading, kept), [name for name in drop if name not in grid.names]


def _column(grid: Grid, name: str, rows: Array) -> list[str]:
    grid.require([name], once=True)
    texts = [*grid.texts(grid.names.index(name)), ""]
    return [texts[i] for i in rows.tolist()]
