"""A text file as numbered records, and the guess at its delimiter, header and decimal mark."""

import csv
import gzip
import re
import zlib
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

MOST_BYTES = 2 * 10**9
LONGEST_LINE = 10**8
WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
POINT = re.compile(r"[-+]?\d*\.\d+([eE][-+]?\d+)?")
COMMA = re.compile(r"[-+]?\d*,\d+([eE][-+]?\d+)?")
THOUSANDS = re.compile(r"[-+]?[1-9]\d{0,2},\d{3}")
NUMBER = re.compile(r"[-+]?\d*[.,]?\d+([eE][-+]?\d+)?")
METADATA = re.compile(r"![Ss](eries|ample)_|#q2:")  # lines of GEO's and QIIME's files

Record = tuple[int, str]  # the number of its first line, and its text


class Layout(NamedTuple):
    """How a file is written."""

    delimiter: str
    decimal: str
    header_line: int
    names: list[str]  # one for each cell of a row


@contextmanager
def lines_of(path: Path, encoding: str) -> Iterator[Iterator[str]]:
    """The lines of a plain or gzipped file, whatever their ends."""
    with path.open("rb") as file:
        start = file.read(4)
    if start in WORKBOOKS:
        raise ValueError(f"{path} is a workbook or a zip archive. Save the sheet as CSV.")
    too_large = f"{path} holds more than {MOST_BYTES / 1e9:g} GB of text, which is the limit."
    if path.stat().st_size > MOST_BYTES:
        raise ValueError(too_large)
    advice = "Give its encoding, such as --encoding cp1252 or --encoding utf-16."

    def checked(file: Iterator[str]) -> Iterator[str]:
        size = 0
        for number, line in enumerate(file, 1):
            if (size := size + len(line)) > MOST_BYTES:
                raise ValueError(too_large)
            if len(line) == LONGEST_LINE:
                raise ValueError(f"{path}, line {number}: it is too long to be a row of a table.")
            if number < 5 and "\0" in line:
                raise ValueError(f"{path} is not {encoding} text. {advice}")
            yield line.lstrip("\ufeff") if number == 1 else line

    try:
        opener: Any = gzip.open if start[:2] == b"\x1f\x8b" else open
        with opener(path, "rt", encoding=encoding) as text:
            yield checked(iter(partial(text.readline, LONGEST_LINE), ""))
    except UnicodeError as error:
        raise ValueError(f"{path} is not {encoding} text ({error}). {advice}") from None
    except (EOFError, zlib.error, gzip.BadGzipFile) as error:
        raise ValueError(f"{path} is a damaged gzip file: {error}.") from None


def records(lines: Iterable[str], delimiter: str, path: Path) -> Iterator[Record]:
    """The rows that are not empty. A quoted cell may carry one over several lines."""
    numbered, filler = enumerate(lines, 1), re.compile(rf'[\s"{delimiter}]*')

    def continued(parts: list[str]) -> Iterator[str]:
        yield parts[0]
        for _, line in numbered:
            parts.append(line)
            yield line
        raise csv.Error

    for number, line in numbered:
        if '"' in line and line.count('"') % 2 and not line.startswith("#"):
            parts = [line]
            try:
                next(csv.reader(continued(parts), delimiter=delimiter, skipinitialspace=True))
            except csv.Error:
                raise ValueError(
                    f"{path}, line {number}: a quotation mark is never closed."
                ) from None
            line = "".join(parts)
        if line[:1].isalnum() or not (filler.fullmatch(line) or METADATA.match(line)):
            yield number, line


def cells_of(text: str, delimiter: str) -> list[str]:
    """The cells of a record, without their quotes but with any spaces."""
    if '"' not in text:
        return text.rstrip("\n").split(delimiter)
    try:
        return next(csv.reader([text], delimiter=delimiter, skipinitialspace=True))
    except csv.Error:  # a cell of more than 131,072 characters, which the row's width gives away
        return [text]


def guess_layout(head: list[str], path: Path, a_name: str | None) -> Layout:
    """From the first lines. `a_name` is a column that the header is known to have.

    The delimiter is the one that gives the most rows of one width, and then the most numbers.
    """
    found: list[tuple[Any, ...]] = []
    trouble = None
    for delimiter in "\t;, ":
        if delimiter == " " and (found or trouble) and '" "' not in head[0]:
            break
        rows: list[tuple[int, list[str]]] = []
        try:
            for number, text in records(head, delimiter, path):
                rows.append((number, [cell.strip() for cell in cells_of(text, delimiter)]))
        except ValueError as error:  # perhaps only because the head ends inside a quoted cell
            trouble = error
        widths = Counter(len(row) for _, row in rows[::-1] if len(row) > 1 and row[0][:1] != "#")
        if widths or any(len(row) > 1 for _, row in rows):
            width = widths.most_common(1)[0][0] if widths else len(rows[-1][1])
            full = [row[:200] for _, row in rows if len(row) == width]
            numbers = [cell for row in full for cell in row if NUMBER.fullmatch(cell)]
            found.append(((len(full), len(numbers)), delimiter, width, rows))
    if not found:
        raise trouble or ValueError(
            f"{path} holds no table: columns need commas, tabs or semicolons between them."
        )
    _, delimiter, width, rows = max(found, key=lambda each: each[0])
    decimal = _decimal_mark([row[:200] for _, row in rows if len(row) == width], delimiter)
    return Layout(delimiter, decimal, *_header(rows, width, a_name))


def _decimal_mark(rows: list[list[str]], delimiter: str) -> str:
    """Where 1,250 or 1.250 is in doubt, the mark under which it is no number, so that we ask."""
    commas, points = ([c for row in rows for c in row if m.fullmatch(c)] for m in (COMMA, POINT))
    if len(commas) > len(points):
        return "," if delimiter == ";" or not all(map(THOUSANDS.fullmatch, commas)) else "."
    may_be_thousands = all(THOUSANDS.fullmatch(point.replace(".", ",")) for point in points)
    if delimiter == ";" and may_be_thousands:
        for column in zip(*rows[1:], strict=True):
            if any(map(str.isdecimal, column)) and any(map(POINT.fullmatch, column)):
                return ","
    return "."


def _header(
    rows: list[tuple[int, list[str]]], width: int, a_name: str | None
) -> tuple[int, list[str]]:
    """The first row that is as wide as the table, and is neither a title nor a comment."""

    is_all_words = width == 2 and not any(map(NUMBER.fullmatch, rows[-1][1]))  # a sample sheet

    def could_be(i: int) -> bool:
        row, below = rows[i][1], rows[i + 1][1] if i + 1 < len(rows) else []
        filled = [cell for cell in row if cell]
        if len(row) < width - 1 or any(row[width:]) or (filled == row[:1] and len(row) > 1):
            return False
        if row[0].startswith("#") or len(row) < width:  # a header only if data follow at once
            data_follow = is_all_words or any(map(NUMBER.fullmatch, below))
            return (
                data_follow
                and not (is_all_words and row[0][:2] == "# ")
                and not "".join(below[:1]).startswith("#")
            )
        return 2 * len(filled) >= sum(map(bool, below))

    named = [i for i, (_, row) in enumerate(rows[:-1]) if a_name in row and 2 * len(row) >= width]
    named = [
        i
        for i in named
        if i == 0
        or not any(map(NUMBER.fullmatch, rows[i - 1][1][1:]))
        or len(rows[i - 1][1]) < width
    ]
    plain = [i for i in named if not rows[i][1][0].startswith("#") and len(rows[i][1]) >= width - 1]
    first = next(iter(plain or named or [i for i in range(len(rows)) if could_be(i)]), 0)
    (number, names), below = rows[first], [row for _, row in rows[first + 1 :]]
    if len(names) > width and not any(names[width:]):
        names = names[:width]
    if len(names) == width - 1 and below and len(below[0]) == width:
        # Either every row ends in a delimiter, or as in R the row names have no heading.
        names = ["", *names] if any(row[-1] for row in below) else [*names, ""]
    return number, names
