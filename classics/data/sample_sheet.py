"""Labels from a second table, matched by sample name and never by position."""

import numpy as np

from classics.core.text import listing
from classics.data.grid import MISSING, Grid
from classics.data.identifiers import counts_the_rows, is_name_of_id, is_row_numbers
from classics.numerics.arrays import Array


def only_label(sheet: Grid) -> str:
    """Of two columns, the one with fewer distinct values."""
    if len(sheet.names) > 2:
        raise ValueError(
            f"Say with --label which column of {sheet.path} has the classes: "
            f"{listing(sheet.names, 8)}."
        )
    return sheet.names[min((1, 0), key=lambda j: len(set(sheet.texts(j))))]


def _key(sheet: Grid, label: str, table: Grid, identifiers: list[int]) -> tuple[int, int]:
    """The column of the table and that of the sheet which share the most names."""
    own = [j for j in identifiers if not counts_the_rows(table, j)]
    if not own:
        raise ValueError(
            f"{table.path} has no column of sample names to match with {sheet.path}. Call it "
            "'sample', or if the samples are in columns use --transpose."
        )
    if len(set(table.texts(own[0])) & set(sheet.names) - MISSING) > 0:
        raise ValueError(
            f"{sheet.path} starts with a sample. Give it a header, such as: sample,class"
        )
    theirs = [k for k, name in enumerate(sheet.names) if name != label]
    shared = {
        (j, k): len(set(table.texts(j)) & set(sheet.texts(k)) - MISSING)
        for j in own
        for k in theirs
    }

    def merit(pair: tuple[int, int]) -> tuple[int, ...]:
        j, k = pair
        is_position = is_row_numbers(table, j) or counts_the_rows(sheet, k)
        return (
            not is_position,
            shared[pair],
            table.names[j] == sheet.names[k],
            is_name_of_id(sheet.names[k]),
        )

    if not any(shared.values()):
        raise ValueError(
            f"No sample of {table.path} ({listing(table.texts(own[0]), 3)}) is named in "
            f"{sheet.path} ({listing(sheet.texts(0), 3)}). The names must be spelled alike"
            + (", and samples in columns need --transpose." if table.file_columns is None else ".")
        )
    return max((pair for pair in shared if shared[pair]), key=merit)


def rows_of_samples(
    sheet: Grid, label: str, table: Grid, identifiers: list[int], notes: list[str]
) -> Array:
    """The sheet's row for each sample of the table, or −1."""
    j, key = _key(sheet, label, table, identifiers)
    samples = table.texts(j)
    named = set(samples) - MISSING
    notes.append(
        f"The labels are matched by {sheet.names[key] or 'the row names'} in {sheet.path.name}."
    )
    sheet.require([label], once=True)
    row: dict[str, int] = {}
    classes = sheet.texts(sheet.names.index(label))
    for i, name in enumerate(sheet.texts(key)):
        if name in named and classes[row.setdefault(name, i)] != classes[i]:
            raise ValueError(
                f"{sheet.place(i, key)}: {name!r} has another label on line "
                f"{sheet.lines[row[name]]}. Keep one."
            )
    if unused := len(set(sheet.texts(key)) - named - MISSING):
        notes.append(f"{unused} sample(s) of {sheet.path.name} are not in the table.")
    return np.array([row.get(name, -1) for name in samples])
