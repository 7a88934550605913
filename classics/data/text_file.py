"""From a delimited text file to rows of cells, by the standard library's `csv`."""

import csv
import gzip
import re
import zlib
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain
from pathlib import Path
from typing import Any, TextIO
from unicodedata import normalize

from classics.data.cells import Cells
from classics.data.header import Row, first_few, table_in, usual_width
from classics.data.notation import NUMBER, guess_notation

MOST_BYTES = 2 * 10**9
MOST_CELLS = 200_000_000
WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
METADATA = ("!Series_", "!series_", "!Sample_", "!sample_", "#q2:", "```")  # GEO, QIIME, Markdown
QUOTED_CELL = re.compile(r'(?<![^,;\s])"([^"]|"")*+"(?![^,;\s])')
END = "\0"  # a line after the last, which ends up inside a cell if a quotation is never closed


def read_cells(path: Path, encoding: str, known: set[str], header: bool) -> Cells:
    """The table in a plain or gzipped file. Its header should have the `known` names."""
    with path.open("rb") as raw:
        start = raw.read(4)
    if start in WORKBOOKS:
        raise ValueError(f"{path} is a workbook or a zip archive. Save the sheet as CSV.")
    advice = "Give its encoding, such as --encoding cp1252 or --encoding utf-16."
    try:
        "x".encode(encoding)
    except LookupError:
        raise ValueError(f"There is no encoding {encoding!r} to read {path}. {advice}") from None
    opener: Any = gzip.open if start.startswith(b"\x1f\x8b") else open
    try:
        with opener(path, "rt", encoding=encoding) as file:
            _check_limits(file, path)
            file.seek(0)
            lines = _lines(file)
            head = first_few(lines, size=len)
            delimiter = _delimiter(head, known, path)
            cells = table_in(_rows(chain(head, lines), delimiter, path), path, known, header)
    except UnicodeError as error:
        raise ValueError(f"{path} is not {encoding} text ({error}). {advice}") from None
    except (EOFError, zlib.error, gzip.BadGzipFile) as error:
        raise ValueError(f"{path} is a damaged gzip file: {error}.") from None
    if re.match(r'"\d+"\W[^"]', head[-1]):  # R quotes its row numbers, and no other number
        cells = cells._replace(may_be_shifted=False)
    return cells._replace(notation=guess_notation(cells.text[:1000, :200], delimiter == ";"))


def _check_limits(file: TextIO, path: Path) -> None:
    """Counting is quick and takes no memory, so a table that is too large is never parsed."""
    size, length, cells = path.stat().st_size, 0, 0
    while block := file.read(2**20):
        length += len(block)
        cells += (max(map(block.count, ",;\t")) or block.count(" ")) + block.count("\n")
        if max(size, length) > MOST_BYTES:
            raise ValueError(f"{path} holds more than {MOST_BYTES / 1e9:g} GB of text, the limit.")
        if cells > MOST_CELLS:
            raise ValueError(f"{path} has more than {MOST_CELLS:,} cells, the limit.")


def _lines(file: TextIO) -> Iterator[str]:
    """The lines, with one spelling for accents, spaces and quotation marks."""
    is_preamble = True
    for i, line in enumerate(file):
        if i == 0 and "\0" in line:
            raise UnicodeError("it has null bytes")
        if '\\"' in line and '"' in QUOTED_CELL.sub("", line):  # R writes \" where CSV has ""
            line = line.replace('\\"', '""')
        line = normalize("NFC", line).lstrip("\ufeff").replace("\xa0", " ").replace("\0", "")
        is_preamble = is_preamble and line.startswith("#")
        if is_preamble and line.count('"') % 2:  # a comment opens no quotation
            line = line.replace('"', "")
        yield "\n" if line.startswith(METADATA) else line


def _rows(lines: Iterable[str], delimiter: str, path: Path) -> Iterator[Row]:
    reader = csv.reader(chain(lines, [END]), delimiter=delimiter, skipinitialspace=True)
    line = 1  # on which the next row starts
    with suppress(csv.Error):  # a cell of over 131,072 characters
        for cells in reader:
            if cells == [END]:
                return
            if reader.line_num > line and any(_holds_rows(c, len(cells), delimiter) for c in cells):
                break
            yield line, list(map(str.strip, cells))
            line = reader.line_num + 1
    raise ValueError(f"{path}, line {line}: a quotation mark is never closed, or a cell is huge.")


def _holds_rows(cell: str, width: int, delimiter: str) -> bool:
    """Whether a stray quotation mark has drawn the next rows, or all the rest, into this cell."""
    fits_rows = cell.count(delimiter) == cell.count("\n") * (width - 1) > 0
    return cell.endswith(END) or (fits_rows and any(map(str.isdecimal, cell)))


def _delimiter(lines: list[str], known: set[str], path: Path) -> str:
    """The one that gives the most rows of one width, and then the most numbers."""

    def merit(delimiter: str) -> tuple[int, int]:
        rows: list[list[str]] = []
        with suppress(ValueError):  # these lines may end inside a quotation
            rows.extend(cells for _, cells in _rows(lines, delimiter, path))
        width = usual_width(rows)
        full = [row for row in rows if len(row) == width > 1]
        return len(full), sum(bool(NUMBER.fullmatch(cell)) for row in full for cell in row[:50])

    first, *others = [line.strip() for line in lines if line.strip()] or [""]
    is_one_name = first.strip('"') in known
    is_one_column = is_one_name and all(map(NUMBER.fullmatch, others))  # so 2,5 is one number
    merits = {delimiter: merit(delimiter) for delimiter in ("\t;" if is_one_column else "\t;,")}
    if '" "' in "".join([first, *others[:1]]) or not (is_one_name or any(max(merits.values()))):
        merits[" "] = merit(" ")
    return max(merits, key=lambda delimiter: merits[delimiter])
