"""The cells of a table, each a number or a piece of text, before any column has a meaning.

Blocks of rows go to NumPy's `loadtxt`, which is quick but knows only numbers. A block that it
refuses is read cell by cell.
"""

import re
from collections import Counter
from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from itertools import chain
from pathlib import Path
from typing import Any
from unicodedata import normalize

import numpy as np

from classics.core.arrays import Array
from classics.core.features import word_for
from classics.core.text import listing, suggestion
from classics.data.text_file import (
    MOST_BYTES,
    Layout,
    Record,
    cells_of,
    guess_layout,
    lines_of,
    records,
)

MOST_CELLS = 200_000_000
BLOCK = 2**20  # characters
MISSING = {
    "",
    "NA",
    "na",
    "N/A",
    "n/a",
    "NaN",
    "nan",
    "NAN",
    "#N/A",
    "<NA>",
    "NULL",
    "null",
    "?",
    ".",
}
SWAP_MARKS = str.maketrans(",.", ".,")
GROUPED = re.compile(r"[-+]?\d{1,3}(,\d{3})+(\.\d*)?")


@dataclass(frozen=True)
class Notation:
    """How numbers are written. Only if the user said so is the other mark read as thousands."""

    decimal: str
    is_given: bool

    def number(self, text: str) -> float | None:
        """The number that a cell holds, if any."""
        text = text.translate(SWAP_MARKS) if self.decimal == "," else text
        if self.is_given and GROUPED.fullmatch(text.strip()):
            text = text.replace(",", "")
        try:
            return None if "_" in text else float(text.replace("−", "-"))
        except ValueError:
            return None


@dataclass(frozen=True)
class Grid:
    """Where `is_text`, a value is a position in `words`."""

    path: Path
    names: list[str]
    values: Array
    is_text: Array
    words: list[str]
    lines: Array  # of each row in the file; of each column, once transposed
    notation: Notation
    file_columns: list[str] | None = None  # once transposed, the file's name for each row

    def texts(self, j: int) -> list[str]:
        """A column as text."""
        if self.is_text[:, j].all():
            return list(map(self.words.__getitem__, self.values[:, j].astype(int).tolist()))
        cells = zip(self.values[:, j].tolist(), self.is_text[:, j].tolist(), strict=True)
        return [
            self.words[int(v)] if is_text else "" if v != v else word_for(v) for v, is_text in cells
        ]

    def place(self, i: int, j: int) -> str:
        """Where a cell is in the file."""
        if self.file_columns is None:
            return f"{self.path}, line {self.lines[i]}, column {self.names[j] or j + 1!r}"
        return (
            f"{self.path}, line {self.lines[j]} ({self.names[j]!r}), column "
            f"{self.file_columns[i]!r}"
        )

    def require(self, wanted: Collection[str], once: bool = False) -> None:
        """Refuse a name that no column has, or with `once` that several have."""
        counts = Counter(self.names)
        for name in wanted:
            if counts[name] == 0:
                what = "column" if self.file_columns is None else "row"
                hint = (
                    suggestion(name, self.names[:100_000]) or f" It has {listing(self.names, 8)}."
                )
                if self.file_columns is None and name in self.texts(0):
                    hint = " It has such a row: if the features are in rows, use --transpose."
                raise ValueError(f"{self.path} has no {what} {name!r}.{hint}")
            if once and counts[name] > 1:
                raise ValueError(
                    f"{self.path} has {counts[name]} columns named {name!r}. Rename all but one."
                )

    def transposed(self, kept: Array) -> "Grid":
        """With the first column as the header, and the kept columns as rows under their names."""
        samples = [self.names[j] for j in kept]
        values, is_text = (
            np.ones((len(kept), 1 + len(self.lines)), kind) for kind in (float, bool)
        )
        values[:, 0] = len(self.words) + np.arange(len(kept))
        for i, j in enumerate(kept):
            values[i, 1:], is_text[i, 1:] = self.values[:, j], self.is_text[:, j]
        names, lines = ["", *self.texts(0)], np.append(self.lines[0] - 1, self.lines)
        grid = replace(self, names=names, values=values, is_text=is_text, lines=lines)
        return replace(grid, words=self.words + samples, file_columns=samples)


def read_grid(
    path: Path,
    encoding: str,
    decimal: str | None,
    a_name: str | None,
    as_text: Collection[str] | None,
) -> Grid:
    """The first column and those in `as_text` keep their spelling. None means all of them."""
    with lines_of(path, encoding) as lines:
        head = _first_lines(lines)
        layout = guess_layout(head, path, a_name)
        share_read = min(sum(map(len, head)) / min(path.stat().st_size, MOST_BYTES), 1)
        _check_size((len(head) - layout.header_line) * len(layout.names) / share_read / 2, path)

        notation = Notation(decimal or layout.decimal, decimal is not None)
        kept = {j for j, name in enumerate(layout.names) if as_text is None or name in as_text}
        reader = BlockReader(path, layout, notation, kept | {0})
        rows = records(chain(head, lines), layout.delimiter, path)
        parts, cells = [], 0
        for block in _blocks(rows, layout):
            _check_size(cells := cells + len(block) * len(layout.names), path)
            parts.append(
                (
                    *reader.read([text for _, text in block], [n for n, _ in block]),
                    [n for n, _ in block],
                )
            )
    if not parts:
        raise ValueError(f"{path} has a header on line {layout.header_line}, but no rows below it.")
    values, is_text, numbers = map(np.concatenate, zip(*parts, strict=True))
    return Grid(path, layout.names, values, is_text, list(reader.codes), numbers, notation)


class BlockReader:
    """Remembers which columns hold text, and gives each distinct text a number."""

    def __init__(self, path: Path, layout: Layout, notation: Notation, always: set[int]) -> None:
        self.path, self.layout, self.notation = path, layout, notation
        self.always = self.of_text = always
        self.codes: dict[str, int] = {}
        self.has_gaps = False

    def read(self, texts: list[str], numbers: list[int]) -> tuple[Array, Array]:
        """The values of some rows, and which of them stand for text."""
        try:
            values = self._quickly(texts)
        except ValueError:
            return self._cell_by_cell(texts, numbers)
        is_text = np.zeros(values.shape, dtype=bool)
        is_text[:, list(self.of_text)] = True
        return values, is_text

    def _code(self, text: str) -> int:
        return self.codes.setdefault(normalize("NFC", text.strip()), len(self.codes))

    def _quickly(self, texts: list[str]) -> Array:
        delimiter, code = self.layout.delimiter, self._code
        if any('"' in text and ' "' in text for text in texts):
            raise ValueError("loadtxt does not see a quote after a space.")
        if self.has_gaps:
            texts = [_with_nan(text, delimiter) for text in texts]
        if self.notation.decimal == ",":
            texts = [text.translate(SWAP_MARKS) for text in texts]
            delimiter = delimiter.translate(SWAP_MARKS)
            code = lambda text: self._code(text.translate(SWAP_MARKS))  # noqa: E731
        converters: Any = dict.fromkeys(self.of_text, code)
        values = np.loadtxt(texts, float, None, delimiter, converters, ndmin=2, quotechar='"')
        if values.shape != (len(texts), len(self.layout.names)):
            raise ValueError("The rows do not fit the header.")
        return values

    def _cell_by_cell(self, texts: list[str], numbers: list[int]) -> tuple[Array, Array]:
        width, is_plain = len(self.layout.names), self.notation.decimal == "."
        values, is_text = np.empty((len(texts), width)), np.zeros((len(texts), width), dtype=bool)
        for i, text in enumerate(texts):
            cells = cells_of(text, self.layout.delimiter)
            if len(cells) < width or any(map(str.strip, cells[width:])):
                raise ValueError(
                    f"{self.path}, line {numbers[i]}: the row has {len(cells)} cells, but the "
                    f"header on line {self.layout.header_line} has {width}. Mend or remove the "
                    "row, and put quotes around any cell that holds the delimiter."
                )
            row: list[float] = []
            for j, cell in enumerate(cells[:width]):
                if j not in self.always:
                    try:
                        number = (
                            float(cell)
                            if is_plain and "_" not in cell
                            else self.notation.number(cell)
                        )
                    except ValueError:
                        number = self.notation.number(cell) if cell not in MISSING else None
                    if number is not None or cell.strip() in MISSING:
                        row.append(np.nan if number is None else number)
                        continue
                row.append(self._code(cell))
                is_text[i, j] = True
            values[i] = row
        self.has_gaps = self.has_gaps or bool(np.isnan(values).any())
        self.of_text = self.always | set(np.flatnonzero(is_text.mean(axis=0) > 0.5).tolist())
        return values, is_text


def _with_nan(text: str, delimiter: str) -> str:
    """A row with its commonest missing values spelled for loadtxt."""
    parts, filled = (text.rstrip("\n") + delimiter).split('"'), f"{delimiter}nan{delimiter}"
    for gap in (delimiter * 2, f"{delimiter}NA{delimiter}") * 2:  # twice, as neighbours overlap
        parts[::2] = [outside_quotes.replace(gap, filled) for outside_quotes in parts[::2]]
    return '"'.join(parts)[:-1]


def _first_lines(lines: Iterator[str]) -> list[str]:
    head: list[str] = []
    size = 0
    for line in lines:
        head.append(line)
        size += len(line) if len(line) > 1000 else 0
        if len(head) >= 1000 or (size > BLOCK and len(line) > 1000 and len(head) >= 6):
            break
    return head


def _blocks(rows: Iterator[Record], layout: Layout) -> Iterator[list[Record]]:
    """The rows below the header, without comments. The first block is short, to find the text."""
    block: list[Record] = []
    size, limit = 0, 0
    for number, text in rows:
        is_comment = text.startswith("#") and len(cells_of(text, layout.delimiter)) != len(
            layout.names
        )
        if number > layout.header_line and not is_comment:
            block.append((number, text))
            if (size := size + len(text)) > limit:
                yield block
                block, size, limit = [], 0, min(4 * size, BLOCK)
    if block:
        yield block


def _check_size(cells: float, path: Path) -> None:
    if cells > MOST_CELLS:
        raise ValueError(f"{path} has more than {MOST_CELLS:,} cells, which is the limit.")
