"""Read a table as people save it. docs/tables.md gives the rules.

A file becomes `Cells`, which are text, and then each column is given a role and a type. What is
ambiguous gets a message with the line, the column and the remedy. The messages name the options
of the command; the arguments here have the same names.
"""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from classics.core.checks import check_choice
from classics.core.text import listing
from classics.data.cells import Cells
from classics.data.columns import features_in
from classics.data.dataset import Dataset, Reading
from classics.data.header import check_header, without_descriptions
from classics.data.identifiers import as_groups, is_identifier, sample_names, subjects
from classics.data.labels import as_labels, check_no_totals, labelled, matched, only_label
from classics.data.new_samples import features_like, identifiers_like, named_by_position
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
    header = header and learned.has_header
    given_notation = Notation(check_choice(decimal, "decimal", ".,"), True) if decimal else None
    notes: list[str] = []

    def read(file: str | Path, known: list[str], header: bool) -> Cells:
        cells = read_cells(Path(file), encoding, set(known), header).respelled(known)
        return cells._replace(notation=given_notation or cells.notation)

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
    headings = {*cells.names, *(sheet.names if sheet else ())}
    not_samples = set(drop if transpose else ())
    if transpose:
        not_samples |= annotation_of(cells, learned.annotation, keep, notes)
        cells = transposed(cells, not_samples).respelled(known)

    # The columns that only identify the samples.
    taken, kept = {label, group, *drop}, {*keep, *categorical}
    others = [j for j, name in enumerate(cells.names) if name not in taken]
    if like is None:
        for unknown in sorted({*drop, *kept} - {*headings, *cells.names}):
            cells.find(unknown)  # which refuses it
        identifiers = [j for j in others if cells.names[j] not in kept and is_identifier(cells, j)]
    else:
        identifiers = identifiers_like(cells, like, others)
    if named := [cells.names[j] or "(row names)" for j in identifiers if j or not transpose]:
        notes.append(f"Identifiers and dates, which are never predictors: {listing(named)}.")
    naming = identifiers or [j for j, name in enumerate(cells.names) if name == group]
    samples = sample_names(cells, naming)

    # The response, and only the samples that have one. Row i of `sheet` is about sample i.
    y = np.empty(0)
    if label is not None:
        sheet = sheet and matched(sheet, label, cells, identifiers, notes)
        has_label = labelled(sheet or cells, label, samples, notes)
        cells, samples = cells.rows(has_label), samples[has_label]
        sheet = sheet and sheet.rows(has_label)
        y = as_labels(sheet or cells, label, continuous)
    check_no_totals(cells, identifiers if like else [0, *identifiers])

    # The features and the groups.
    if like is None:
        X = features_in(cells, sorted(set(others) - set(identifiers)), categorical, notes)
    else:
        X = features_like(cells, like, given_notation)
    groups, grouped_by = None, group
    if group is not None:
        holder = sheet if sheet and group not in cells.names else cells
        groups = as_groups(holder.column(holder.find(group)))
    elif label is not None and not independent:
        grouped_by, groups = subjects(cells, identifiers, sheet, [label, *drop], notes)

    X.row_names = samples
    id_names = [cells.names[j] for j in naming]
    return Dataset(
        X,
        y,
        Path(path).name,
        groups=groups,
        notes=tuple(notes),
        grouped_by=grouped_by,
        is_grouping_automatic=grouped_by != group,
        reading=Reading(
            cells.notation, cells.names, label, id_names, not_samples, header, cells.may_be_shifted
        ),
    )


def _as_list(names: Names | None) -> list[str]:
    return [names] if isinstance(names, str) else list(() if names is None else names)
