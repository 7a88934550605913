"""Labels from a second table, matched by sample name and never by position."""

from pathlib import Path

import numpy as np

from classics.core.arrays import Array
from classics.core.text import listing
from classics.data.grid import MISSING, Grid


def only_label(sheet: Grid) -> str:
    """Of two columns, the one with fewer distinct values."""
    if len(sheet.names) > 2:
        raise ValueError(
            f"Say with --label which column of {sheet.path} has the classes: "
            f"{listing(sheet.names, 8)}."
        )
    return sheet.names[min((1, 0), key=lambda j: len(set(sheet.texts(j))))]


def rows_of_samples(
    sheet: Grid, samples: list[str] | None, label: str, table: Path, notes: list[str]
) -> Array:
    """The sheet's row for each sample, or −1. Its key is the column that names most of them."""
    if samples is None:
        raise ValueError(
            f"{table} has no column of sample names to match with {sheet.path}. Call it 'sample', "
            "or use --transpose."
        )
    named = set(samples) - MISSING
    if named & set(sheet.names):
        raise ValueError(
            f"{sheet.path} starts with a sample. Give it a header, such as: sample,class"
        )
    overlaps = [
        len(named.intersection(sheet.texts(j))) * (name != label)
        for j, name in enumerate(sheet.names)
    ]
    key = int(np.argmax(overlaps))
    if overlaps[key] == 0:
        raise ValueError(
            f"No sample of {table} ({listing(samples, 3)}) is named in {sheet.path}. If samples "
            "are in columns, use --transpose."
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
