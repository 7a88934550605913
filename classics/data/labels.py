"""The response: from a column of the table, or from a sample sheet matched by name."""

import re
from itertools import product

import numpy as np

from classics.core.text import listing
from classics.data.cells import Cells
from classics.data.identifiers import is_name_of_id, is_row_numbers
from classics.data.notation import folded
from classics.numerics.arrays import Array

TOTAL = re.compile(r"(grand )?totals?:?|sum(me)?:?|gesamt:?", re.IGNORECASE)


def check_no_totals(cells: Cells, columns: list[int]) -> None:
    """Refuse a last row that one of these columns calls a total."""
    for j in columns:
        if TOTAL.fullmatch(last := cells.text[-1, j]) and cells.column(j).count(last) == 1:
            raise ValueError(f"{cells.place(-1, j)}: a row of totals? Remove or rename it.")


def labelled(cells: Cells, label: str, samples: Array, notes: list[str]) -> Array:
    """Which samples have a label."""
    has_label = np.array([text != "" for text in cells.column(cells.find(label))])
    if not has_label.any():
        raise ValueError(f"{cells.path}, column {label!r}: no row has a label.")
    if lost := samples[~has_label].tolist():
        notes.append(f"{len(lost)} row(s) without a label are set aside: {listing(lost)}.")
    return has_label


def as_labels(cells: Cells, label: str, continuous: bool) -> Array:
    """A column without gaps as the response. Labels stay as written, unless all are integers."""
    j = cells.find(label)
    check_no_totals(cells, [j])
    texts = cells.column(j)
    if continuous:
        y = cells.notation.numbers(texts)
        if words := np.flatnonzero(~np.isfinite(y)).tolist():
            raise ValueError(f"{cells.place(words[0], j)}: {texts[words[0]]!r} is not a number.")
        return y
    distinct = list(dict.fromkeys(texts))
    numbers, n, K = cells.notation.numbers(distinct), len(texts), len(distinct)
    is_number = np.abs(numbers) < 1e15
    is_numeric, is_whole = is_number.mean() > 0.5, is_number.all() and not (numbers % 1).any()
    if (is_numeric and (K > 50 or (K > 10 and (n < 5 * K or not is_whole)))) or K == n > 4:
        what = "looks continuous" if is_numeric else "names the samples"
        raise ValueError(
            f"{cells.place(0, j)}: the label {what}, with {K} values in {n} rows "
            f"({listing(distinct, 3)}). Name a column of classes, or cut this one into classes."
        )
    spelling: dict[str, str] = {}
    for text in distinct:
        if (first := spelling.setdefault(folded(text), text)) != text:
            raise ValueError(
                f"{cells.place(texts.index(text), j)}: the labels {text!r} and {first!r} differ "
                "only in case, spacing or a full stop. Spell them alike, or clearly apart."
            )
    if is_whole and not any(re.match(r"0\d", text) for text in distinct):
        return cells.notation.numbers(texts).astype(int)
    return np.array(texts)


def only_label(sheet: Cells) -> str:
    """Of two columns, the one with fewer distinct values."""
    if len(sheet.names) != 2:
        names = listing(sheet.names, 8)
        raise ValueError(f"Say with --label which column of {sheet.path} has the classes: {names}.")
    return sheet.names[min((1, 0), key=lambda j: len(set(sheet.column(j))))]


def matched(sheet: Cells, label: str, table: Cells, ids: list[int], notes: list[str]) -> Cells:
    """The sheet with a row for each sample of the table, which is empty if the sheet lacks it."""
    j, key = _matching_columns(sheet, label, table, ids)
    samples, classes = table.column(j), sheet.column(sheet.find(label))
    named = set(samples) - {""}
    row: dict[str, int] = {}
    for i, name in enumerate(sheet.column(key)):
        if name in named and classes[row.setdefault(name, i)] != classes[i]:
            raise ValueError(
                f"{sheet.place(i, key)}: {name!r} has another label on line "
                f"{sheet.lines[row[name]]}. Keep one."
            )
    by = sheet.names[key] or "the row names"
    notes.append(f"The labels are matched by {by} in {sheet.path.name}.")
    if unused := len(set(sheet.column(key)) - named - {""}):
        notes.append(f"{unused} sample(s) of {sheet.path.name} are not in the table.")
    rows = np.array([row.get(name, -1) for name in samples])
    text = np.where(rows[:, None] >= 0, sheet.text[rows], "")
    return sheet._replace(text=text, lines=sheet.lines[rows], row_numbers=table.row_numbers)


def _matching_columns(sheet: Cells, label: str, table: Cells, ids: list[int]) -> tuple[int, int]:
    """The column of the table and that of the sheet which share the most names."""
    ours = {j: set(table.column(j)) - {""} for j in ids if not _is_position(table, j)}
    theirs = {k: set(sheet.column(k)) for k, name in enumerate(sheet.names) if name != label}
    advice = "" if table.is_transposed else " If the samples are in columns, use --transpose."
    if not ours:
        raise ValueError(f"{table.path} has no column of sample names, such as 'sample'.{advice}")

    def merit(pair: tuple[int, int]) -> tuple[int, ...]:
        j, k = pair
        shared, name = len(ours[j] & theirs[k]), sheet.names[k]
        is_by_name = not (is_row_numbers(table, j) or _is_position(sheet, k))
        return shared > 0, is_by_name, shared, name == table.names[j], is_name_of_id(name)

    j, k = max(product(ours, theirs), key=merit, default=(min(ours), 0))
    if ours[j] & set(sheet.names):
        raise ValueError(f"{sheet.path} starts with a sample. Give it a header: sample,class")
    if ours[j].isdisjoint(theirs.get(k, ())):
        raise ValueError(
            f"No sample of {table.path} ({listing(table.column(j), 3)}) is named in {sheet.path} "
            f"({listing(sheet.column(k), 3)}). The names must be spelled alike.{advice}"
        )
    return j, k


def _is_position(cells: Cells, j: int) -> bool:
    """Whether a column only counts the rows, from 0 or from 1."""
    counts = ([str(i + start) for i in range(len(cells.text))] for start in (0, 1))
    return is_row_numbers(cells, j) and cells.column(j) in counts
