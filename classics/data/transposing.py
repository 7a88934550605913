"""Turn a table whose features are in rows, and leave out the columns that annotate them."""

import re
from collections.abc import Collection

import numpy as np

from classics.core.text import listing
from classics.data.cells import Cells
from classics.data.columns import Column
from classics.data.identifiers import is_name_of_id, is_row_numbers
from classics.data.labels import check_no_totals

ANNOTATION = re.compile(
    r"(?i)chr(om(osome)?)?|strand|pos(ition)?|(gene|tx|chrom)?[\W_]?(start|end|stop)([\W_]?pos.*)?"
    r"|(.*[\W_]|gene|transcript)?(length|width)|gc([\W_]?content)?|entrez.*"
    r"|(.*[\W_]|gene|tax|probe)id|(.*[\W_])?(m/?z|retention[\W_]time.*)|rt"
)


def annotation_of(
    cells: Cells, learned: Collection[str], keep: Collection[str], notes: list[str]
) -> set[str]:
    """The `learned` columns, those with a name such as Start, and those of words beside numbers."""
    top, found, of_words, has_numbers = cells.rows(slice(100)), set(learned), set(), False
    for j, name in enumerate(cells.names[1:], 1):
        column = Column(top, j)
        words = sum(column.words.values())
        has_numbers |= int(column.is_number.sum()) > words
        if words > 0.9 * len(top.text) and column.holds_words():
            of_words.add(name)
    found |= {*filter(ANNOTATION.fullmatch, cells.names), *(of_words if has_numbers else ())}
    if named := [name for name in cells.names[1:] if name and name in found and name not in keep]:
        notes.append(f"Set aside as descriptions of the features: {listing(named)}.")
    return set(named)


def transposed(cells: Cells, left_out: Collection[str]) -> Cells:
    """A row for each sample, whose name is in column 0. The file's first column is the header."""
    heading = int(len(cells.names) > 2 and cells.names[1] in left_out and is_row_numbers(cells, 0))
    check_no_totals(cells, [heading])
    is_named_as_such = is_name_of_id(cells.names[0]) or ANNOTATION.fullmatch(cells.names[0])
    has_fractions = (np.modf(Column(cells, 0).numbers)[0] > 0).any()
    if has_fractions and cells.names[-1] in left_out and not is_named_as_such:
        raise ValueError(f"{cells.place(0, 0)}: the first column must name the features.")
    columns = list(enumerate(cells.names))[heading + 1 :]
    kept = [j for j, name in columns if name not in left_out and (name or any(cells.column(j)))]
    if not kept:
        raise ValueError(f"{cells.path} has no column of samples left.")
    text = np.empty((len(kept), 1 + len(cells.text)), cells.text.dtype)
    for i, j in enumerate(kept):
        text[i, 0], text[i, 1:] = cells.names[j], cells.text[:, j]
    names, lines = (
        ["", *cells.text[:, heading].tolist()],
        np.append(cells.lines[0] - 1, cells.lines),
    )
    numbers = np.arange(1, len(kept) + 1)
    turned = Cells(cells.path, names, text, lines, numbers, notation=cells.notation)
    return turned._replace(is_transposed=True)
