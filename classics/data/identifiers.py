"""Columns that name or date the samples. They are never predictors, and may form groups."""

import re
from itertools import pairwise

import numpy as np

from classics.data.cells import Cells
from classics.data.columns import Column
from classics.data.notation import DATE, is_gap
from classics.numerics.arrays import Array

SUBJECT = r"patient(en|in)?|pat[\W_]?(nr|id|no)|subj(ect)?|participant|respondent|person|individual"
SUBJECT += "|donor|mouse|animal|mrn"
SAMPLE, SUFFIX = "sample|specimen|probe|case|record|row", r"[\W_]?(id|no|nr|number|name|\#)?\.?"
ID_NAME = re.compile(
    rf"""\#? \s* (?i: ({SUBJECT}|{SAMPLE}) {SUFFIX}
        | (.*[\W_])? id | id[\W_].* | name | index | barcode | nr\.? | no\. | \# | unnamed:\ 0
    ) | No | .*[a-z](ID|Id)""",
    re.VERBOSE,
)
SUBJECT_NAME = re.compile(SUBJECT, re.IGNORECASE)
SAMPLE_NAME = re.compile(rf"(?i)#?\s*(id|name|row names|barcode|({SAMPLE}){SUFFIX})?")
PLACE_NAME = re.compile("(?i)store|shop|site|cent(re|er)|clinic|hospital|region|city|batch|plate")
DATE_NAME = re.compile(r"(?i)(.*[\W_])?(date|datum|day|dob)([\W_].*)?")
DATE_OR_SERIAL = re.compile(rf"[2-4]\d{{4}}([.,]\d+)? | {DATE.pattern}", DATE.flags)


def is_name_of_id(name: str) -> bool:
    """Whether a column is headed as identifiers are, or not at all."""
    return name == "" or bool(ID_NAME.fullmatch(name))


def is_identifier(cells: Cells, j: int) -> bool:
    """Whether a column is headed as one, or holds dates or free text, or counts the samples."""
    name, is_first, is_called_id = cells.names[j], j == 0, is_name_of_id(cells.names[j])
    if (is_first and cells.is_transposed) or _holds_dates(cells, j):
        return True
    first = cells.notation.numbers(cells.text[:6, j].tolist()).tolist()
    steps = [b - a for a, b in pairwise(first)]
    is_unordered = any(step < 1 for step in steps) and any(step != -1 for step in steps)
    if is_unordered and not (is_called_id or is_first):
        return False  # as most measurements show in their first rows
    column, texts = Column(cells, j), list(filter(None, cells.column(j)))
    numbers = column.numbers[np.isfinite(column.numbers)]
    n, distinct, is_whole = len(texts), len(set(texts)), not (numbers % 1).any()
    if name == "":
        is_called_id = distinct == n and (is_whole or is_first)
    elif name.lower() == "index":  # which may be a measurement
        is_called_id = is_whole
    if n == 0 or (is_called_id and distinct > min(n - 1, 2)):  # two values under `case` are kinds
        return n > 0
    if column.holds_words():
        return distinct == n > 4 or (distinct > 10 and n < 4 * distinct)
    step = np.diff(numbers)
    counts_on = len(numbers) > 5 and ((step == 1).all() or (step == -1).all())
    rises = (step > 0).all() or (is_first and (np.diff(np.sort(numbers)) == 1).all())
    return is_whole and bool(counts_on or (len(numbers) >= 10 and rises))


def _holds_dates(cells: Cells, j: int) -> bool:
    """Under a name such as `date`, a spreadsheet's count of days since 1900 is a date too."""
    date = DATE_OR_SERIAL if DATE_NAME.fullmatch(cells.names[j]) else DATE
    if not any(is_gap(text) or date.fullmatch(text) for text in cells.text[:2, j].tolist()):
        return False
    texts = [text for text in cells.text[:1000, j].tolist() if not is_gap(text)]
    return len(list(filter(date.fullmatch, texts))) > 0.7 * len(texts)


def is_row_numbers(cells: Cells, j: int) -> bool:
    """Whether this is the unnamed column of numbers that R and pandas put first in a file."""
    is_unnamed = not cells.is_transposed and cells.names[j] in ("", "X", "Unnamed: 0", "index")
    return is_unnamed and all(map(str.isdecimal, cells.text[:, j].tolist()))


def sample_names(cells: Cells, columns: list[int]) -> Array:
    """From the likeliest of these columns, or else the numbers of the rows."""
    usable = []
    for j in columns:
        name, texts = cells.names[j], cells.column(j)
        count = len(set(texts) - {""})
        if 2 * count > len(texts) or (count > 1 and not _is_code(name, texts)):
            doubts = is_row_numbers(cells, j), count < len(texts), not is_name_of_id(name)
            usable.append((doubts, j))
    names = cells.text[:, min(usable)[1]] if usable else cells.row_numbers.astype(str)
    return names.astype(object)


def _is_code(name: str, texts: list[str]) -> bool:
    """Whether a repeating identifier, like a store's, gives no evidence that it names subjects."""
    values = set(texts) - {""}
    n, count = len(texts) - texts.count(""), len(values)
    if SUBJECT_NAME.search(name):
        return False
    if SAMPLE_NAME.fullmatch(name):  # S1, S2, … are subjects, but not blood, urine, …
        return count < 4 or not (n < 4 * count or all(re.search(r"\d", text) for text in values))
    is_place_or_date = PLACE_NAME.search(name) or DATE_OR_SERIAL.fullmatch(min(values))
    return bool(is_place_or_date) or count <= (10 if n < 4 * count else 20)


def subjects(
    cells: Cells, identifiers: list[int], sheet: Cells | None, taken: list[str], notes: list[str]
) -> tuple[str | None, Array | None]:
    """The identifier that names subjects, a patient's or else the coarsest, and their groups."""
    texts = {cells.names[j] or "row names": cells.column(j) for j in identifiers}
    if sheet is not None:
        named = [(j, name) for j, name in enumerate(sheet.names) if ID_NAME.fullmatch(name)]
        texts |= {name: sheet.column(j) for j, name in named if name not in taken}
    counts = {name: len(set(texts[name]) - {""}) for name in texts}
    repeating = [name for name in texts if 1 < counts[name] < sum(map(bool, texts[name]))]
    if found := [name for name in repeating if not _is_code(name, texts[name])]:
        best = min(found, key=lambda name: (not SUBJECT_NAME.search(name), counts[name]))
        return best, as_groups(texts[best])
    notes += [
        f"If rows of one {name} are not independent, use --group {name}." for name in repeating
    ]
    return None, None


def as_groups(texts: list[str]) -> Array:
    """A number for each group. A sample without one is a group by itself."""
    first: dict[str, int] = {}
    return np.array([first.setdefault(text, i) if text else i for i, text in enumerate(texts)])
