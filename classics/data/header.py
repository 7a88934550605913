"""Find the table among the rows of a file: its header, and the rows of data below it."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from itertools import chain
from pathlib import Path

import numpy as np

from classics.core.text import listing
from classics.data.cells import Cells
from classics.data.identifiers import is_name_of_id
from classics.data.notation import NUMBER, is_gap

TYPE_OR_UNIT = re.compile(
    r"(?i)discrete|continuous|nominal|ordinal|categorical|numeric|number|int(eger)?|float|double"
    r"|string|text|character|factor|binary|boolean|date|time|units?|-{2,}|[(\[{<].*[)\]}>]|"
)
ORANGE_ROLES = {"", "c", "m", "i", "class", "meta", "ignore", "weight"}

type Row = tuple[int, list[str]]  # the line on which it starts, and its cells


def table_in(rows: Iterator[Row], path: Path, known: set[str], header: bool) -> Cells:
    """The header should have the `known` names. Without one, the columns are named 1, 2, …"""
    filled = ((i, line, cells) for i, (line, cells) in enumerate(rows) if any(cells))
    head = first_few(filled, size=lambda row: len(row[2]))
    if not (top := [cells for _, _, cells in head]):
        raise ValueError(f"{path} holds no table.")
    width = usual_width(top)
    if header:
        start = _header_position(top, width, known) + 1
        origin, _, names = head[start - 1]
    else:
        start = next(i for i, row in enumerate(top) if len(row) > 1 or width == 1)
        origin, names = -1, [str(j + 1) for j in range(width)]
    is_short = len(names) == width - 1  # R gives row names no heading, or rows end in a delimiter
    may_be_shifted = is_short and any(row[-1] for row in top[start:])
    names = ["", *names] if may_be_shifted else [*names, ""] if is_short else names
    width = len(names) if len(names) < width or any(names[width:]) else width
    places: list[int] = []

    def body() -> Iterator[list[str]]:
        for i, line, cells in chain(head[start:], filled):
            if len(cells) != width and _is_comment(cells):
                continue
            if len(cells) < width or any(cells[width:]):
                raise ValueError(
                    f"{path}, line {line}: the row has {len(cells)} cells, but the table has "
                    f"{width}. Mend or remove it, and quote any cell that holds the delimiter."
                )
            places.extend((line, i - origin))
            yield cells[:width]

    text = np.fromiter(chain.from_iterable(body()), np.dtypes.StringDType()).reshape(-1, width)
    if not places:
        raise ValueError(f"{path} has no rows below its header. Are they all of one length?")
    lines, row_numbers = np.reshape(places, (-1, 2)).T
    return Cells(path, names[:width], text, lines, row_numbers, may_be_shifted)


def first_few[T](items: Iterator[T], size: Callable[[T], int]) -> list[T]:
    """Enough lines or rows to show a file's layout: 1,000, or as far as the tenth long one."""
    head, long = [], 0
    for item in items:
        head.append(item)
        if (long := long + (size(item) > 1000)) == 10 or len(head) == 1000:
            break
    return head


def usual_width(rows: list[list[str]]) -> int:
    """The commonest number of cells, apart from titles and comments. Later rows win a tie."""
    divided = [row for row in reversed(rows) if len(row) > 1]
    widths = Counter(map(len, [row for row in divided if not _is_comment(row)] or divided))
    return widths.most_common(1)[0][0] if widths else 1


def _is_comment(row: list[str]) -> bool:
    return row[0].startswith("#") and not is_gap(row[0])


def _header_position(rows: list[list[str]], width: int, known: set[str]) -> int:
    """The first row with a known name; else the first that is neither a title nor a comment."""
    has_numbers = [any(map(NUMBER.fullmatch, row[1:50])) for row in rows]

    def is_named(i: int) -> bool:
        follows_data = i > 0 and len(rows[i - 1]) >= width and has_numbers[i - 1]
        return 2 * len(rows[i]) >= width and not follows_data and not known.isdisjoint(rows[i])

    def is_plausible(i: int) -> bool:
        row, below = rows[i : i + 2]
        if len(row) < width - 1 or any(row[width:]) or (len(row) > 1 and not any(row[1:])):
            return False
        if len(row) >= width and not _is_comment(row):
            return 2 * sum(map(bool, row)) >= sum(map(bool, below))
        heads_a_sheet = width == 2 and not has_numbers[-1] and not row[0].startswith("# ")
        return (has_numbers[i + 1] or heads_a_sheet) and not _is_comment(below)

    positions = range(len(rows) - 1)
    named = list(filter(is_named, positions))
    plain = [i for i in named if not _is_comment(rows[i]) and len(rows[i]) >= width - 1]
    return next(chain(plain, named, filter(is_plausible, positions)), 0)


def check_header(cells: Cells, label: str | None) -> None:
    """Refuse a header that reads like the rows below it, since a sample would be lost."""
    first = cells.column(0) if cells.may_be_shifted else []
    if len(set(first)) < len(first) and all(map(NUMBER.fullmatch, first)):
        raise cells.shift_error()
    headings, recurs = [], []  # above numbers; and whether one above categories is among them
    for name, column in zip(cells.names, cells.text[:1000, :50].T.tolist(), strict=False):
        is_numeric = 2 * len(list(filter(NUMBER.fullmatch, column))) > len(column)
        if is_numeric and not is_gap(name):
            headings.append(name)
        if name == label or (not is_numeric and len(set(column)) < len(column)):
            recurs.append(name in column)
    numbers = cells.notation.numbers(headings)
    if is_name_of_id(cells.names[0]) or not np.isfinite(numbers).all():
        return
    steps = np.diff(numbers)
    is_count = len(steps) > 0 and numbers[0] in (0, 1) and (steps == 1).all()
    is_spectrum = len(steps) > 20 and len(set(np.sign(steps))) == 1
    are_measured = len(steps) <= 20 and (numbers % 1).any() and (steps <= 0).any()
    if are_measured or (2 * sum(recurs) > len(recurs) and not (is_count or is_spectrum)):
        raise ValueError(
            f"{cells.path}: the header seems to be missing or repeated, since the row above line "
            f"{cells.lines[0]} reads like one below. Use --no-header, or change the headings."
        )


def without_descriptions(cells: Cells, notes: list[str]) -> Cells:
    """Without a row of types or units under the header, or Orange's rows of types and roles."""
    if min(cells.text.shape) < 2:
        return cells
    first, second = cells.text[:2].tolist()
    has_types = all(TYPE_OR_UNIT.fullmatch(text) or (text == "-" and "" in first) for text in first)
    has_roles = "class" in second or ("" in second and (has_types or set(first) <= set("cdst")))
    count = 2 if has_roles and set(second) <= ORANGE_ROLES else int(has_types)
    below = cells.text[count:1000]
    if count == 0 or len(below) == 0 or ((below == cells.text[0]) & (below != "")).any():
        return cells  # words that recur are categories
    notes.append(f"Line(s) {listing(cells.lines[:count])} describe the columns, and are skipped.")
    return cells.rows(slice(count, None))
