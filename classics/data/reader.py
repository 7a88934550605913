"""Read a table as people save it. docs/tables.md gives the rules.

A file becomes `Cells`, which are text, and then each column is given a role and a type. What is
ambiguous gets a message with the line, the column and the remedy. The messages name the options
of the command; the arguments here have the same names.
"""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from classics.core.checks import check_choice
from classics.core.table import Table
from classics.core.text import listing
from classics.data import identifiers as ids
from classics.data.cells import Cells
from classics.data.columns import features_in
from classics.data.dataset import Dataset, Reading
from classics.data.header import check_header, without_descriptions
from classics.data.labels import as_labels, check_no_totals, only_label, rows_in_sheet
from classics.data.new_samples import features_like, named_by_position
from classics.data.notation import Notation
from classics.data.text_file import read_cells
from classics.data.transposing import annotation_of, transposed

type Names = str | Sequence[str]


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
    `transpose` says that the features are in rows. Without a `header`, the columns are named
    "1", "2", … `group` is a column such as the patient; if there is none, an identifier that
    names subjects forms the groups, unless the rows are declared `independent`.
    Identifiers and dates are set aside unless they are in `keep` or `categorical`; `drop` removes
    more. With `continuous` the response is a number. With `like`, the file holds new samples and
    is read as that dataset was. Without a label, `y` is empty. `notes` says what was set aside.
    """
    drop, keep, categorical = (_as_list(names) for names in (drop, keep, categorical))
    learned = Reading() if like is None else like.reading
    header, notes = header and learned.has_header, list[str]()

    def read(file: str | Path, known: list[str], header: bool) -> Cells:
        cells = read_cells(Path(file), encoding, set(known), header).respelled(known)
        if decimal is None:
            return cells
        return cells._replace(notation=Notation(check_choice(decimal, "decimal", ".,"), True))

    # The files as cells, with a row for each sample.
    sheet = None if labels is None else read(labels, _as_list(label), header=True)
    label = only_label(sheet) if sheet and label is None else label
    known = like.feature_names if like else _as_list(None if sheet else label)
    cells = read(path, [] if transpose else known, header)
    if header and like is None:
        check_header(cells, label)
    if header:
        cells = without_descriptions(cells, notes)
    elif like is not None and not transpose:
        cells = named_by_position(cells, like)
    headings, not_samples = [*cells.names, *(sheet.names if sheet else ())], set()
    if transpose:
        annotation = {*annotation_of(cells), *learned.annotation} - {*keep, ""}
        if described := [name for name in cells.names[1:] if name in annotation]:
            notes.append(f"Set aside as descriptions of the features: {listing(described)}.")
        not_samples = {*described, *drop}
        cells = transposed(cells, not_samples).respelled(known)

    # The columns that identify the samples.
    taken, kept = {label, group, *drop}, {*keep, *categorical}
    if like is None:
        for name in sorted({*drop, *kept} - {*headings, *cells.names}):
            cells.find(name)  # which refuses it
    else:
        kept = {*known, *learned.columns} - {*learned.identifiers, ""}
    others = [j for j, name in enumerate(cells.names) if name not in taken]
    identifiers = [
        j
        for j in others
        if cells.feature_name(j) not in kept
        if (like and (j == 0 or cells.names[j] in learned.identifiers))
        or ids.is_identifier(cells, j)
    ]
    if named := [cells.names[j] or "(row names)" for j in identifiers if j or not transpose]:
        notes.append(f"Identifiers and dates, which are never predictors: {listing(named)}.")
    names = ids.sample_names(
        cells, identifiers or [j for j, name in enumerate(cells.names) if name == group]
    )

    # The samples that have a label. `source` is their rows of the sheet, or else of the table.
    y, source = np.empty(0), sheet or cells
    if label is not None:
        if sheet is None:
            has_label = np.array([text != "" for text in cells.column(cells.find(label))])
            cells = source = cells.rows(has_label)
        else:
            rows = rows_in_sheet(sheet, label, cells, identifiers, notes)
            has_label = rows >= 0
            cells, source = cells.rows(has_label), sheet.rows(rows[has_label])
        if not has_label.any():
            raise ValueError(f"{source.path}, column {label!r}: no row has a label.")
        if lost := names[~has_label].tolist():
            notes.append(f"{len(lost)} row(s) without a label are set aside: {listing(lost)}.")
        y, names = as_labels(source, source.find(label), continuous), names[has_label]
    check_no_totals(cells, identifiers if like else [0, *identifiers])

    if like is None:
        X = features_in(cells, sorted(set(others) - set(identifiers)), categorical, notes)
    else:
        X = features_like(cells, like, is_notation_given=decimal is not None)

    groups, grouped_by = None, group
    if group is not None:
        holder = cells if group in cells.names else source
        groups = ids.as_groups(holder.column(holder.find(group)))
    elif label is not None and not independent:
        candidates = {cells.names[j] or "row names": cells.column(j) for j in identifiers}
        for j, name in enumerate(sheet.names if sheet else ()):
            if name and ids.is_name_of_id(name) and name not in taken:
                candidates[name] = source.column(j)
        if (grouped_by := ids.subject_among(candidates, notes)) is not None:
            groups = ids.as_groups(candidates[grouped_by])

    id_names = [cells.names[j] for j in identifiers]
    reading = Reading(
        cells.notation, cells.names, label, id_names, not_samples, header, cells.may_be_shifted
    )
    data = Dataset(
        Table(X, X.names, X.levels, names), y, Path(path).name, False, groups, tuple(notes)
    )
    return replace(
        data, grouped_by=grouped_by, is_grouping_automatic=grouped_by != group, reading=reading
    )


def _as_list(names: Names | None) -> list[str]:
    return [names] if isinstance(names, str) else list(() if names is None else names)
