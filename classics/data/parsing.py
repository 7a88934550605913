"""From the lines of a file to a Grid.

Blocks of rows go to NumPy's `loadtxt`, which is quick but knows only numbers. A block that it
refuses is read cell by cell.
"""

from collections.abc import Collection, Iterator
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any
from unicodedata import normalize

import numpy as np

from classics.data.grid import ID_NAME, MISSING, SWAP_MARKS, Grid, Notation
from classics.data.text_file import (
    MOST_BYTES,
    Layout,
    Record,
    cells_of,
    guess_layout,
    lines_of,
    records,
)
from classics.numerics.arrays import Array

MOST_CELLS = 200_000_000
BLOCK = 2**20  # characters


def read_grid(
    path: Path,
    encoding: str,
    decimal: str | None,
    a_name: str | None,
    as_text: Collection[str] | None,
    header: bool = True,
) -> Grid:
    """The first column and those in `as_text` keep their spelling. None means all of them."""
    read = partial(_read, path, encoding, decimal, a_name, as_text, header)
    grid = read(set())
    # Among words, 01 and 1.10 are words too, but they may have been read as numbers by now.
    texts = np.count_nonzero(grid.is_text, axis=0)
    respelled = {
        j
        for j in np.flatnonzero((texts > 1) & (texts < len(grid.values))).tolist()
        if 0 < np.count_nonzero(~grid.is_text[:, j] & ~np.isnan(grid.values[:, j])) <= texts[j]
    }
    return read(respelled) if respelled else grid


def _read(
    path: Path,
    encoding: str,
    decimal: str | None,
    a_name: str | None,
    as_text: Collection[str] | None,
    header: bool,
    more_text: set[int],
) -> Grid:
    with lines_of(path, encoding) as lines:
        head = _first_lines(lines)
        layout = guess_layout(head, path, a_name)
        if not header:
            numbers_from_1 = [str(j + 1) for j in range(len(layout.names))]
            layout = layout._replace(header_line=0, names=numbers_from_1)
        share_read = min(sum(map(len, head)) / min(path.stat().st_size, MOST_BYTES), 1)
        _check_size((len(head) - layout.header_line) * len(layout.names) / share_read / 2, path)

        notation = Notation(decimal or layout.decimal, decimal is not None)
        kept = {
            j
            for j, name in enumerate(layout.names)
            if as_text is None or name in as_text or ID_NAME.fullmatch(name)
        }
        reader = BlockReader(path, layout, notation, kept | more_text | {0})
        rows = records(chain(head, lines), layout.delimiter, path)
        parts, cells = [], 0
        for texts, line_numbers in _blocks(rows, layout):
            _check_size(cells := cells + len(texts) * len(layout.names), path)
            parts.append((*reader.read(texts, line_numbers), line_numbers))
    if not parts:
        raise ValueError(
            f"{path} has no rows below line {layout.header_line}, which was taken for its header. "
            "Are the rows all of one length?"
        )
    values, is_text, numbers = map(np.concatenate, zip(*parts, strict=True))
    return Grid(path, layout.names, values, is_text, list(reader.codes), numbers, notation)


class BlockReader:
    """Remembers which columns hold text, and gives each distinct text a number."""

    def __init__(self, path: Path, layout: Layout, notation: Notation, always: set[int]) -> None:
        self.path, self.layout, self.notation = path, layout, notation
        self.always = self.of_text = always
        self.codes: dict[str, int] = {}
        self.has_gaps = False

    def read(self, texts: list[str], numbers: Array) -> tuple[Array, Array]:
        """The values of some rows, and which of them stand for text."""
        try:
            values = self._quickly(texts)
        except ValueError:
            return self._cell_by_cell(texts, numbers)
        is_text = np.zeros(values.shape, dtype=bool)
        is_text[:, list(self.of_text)] = True
        if len(self.of_text - self.always) > len(values[0]) // 2:  # perhaps just a row of labels
            last = cells_of(texts[-1], self.layout.delimiter)
            self.of_text = self.always | {
                j for j in self.of_text if self.notation.number(last[j]) is None
            }
        return values, is_text

    def _code(self, text: str) -> int:
        return self.codes.setdefault(
            normalize("NFC", text.strip()).replace("\xa0", " "), len(self.codes)
        )

    def _quickly(self, texts: list[str]) -> Array:
        delimiter, code = self.layout.delimiter, self._code
        if '"' in (joined := "".join(texts)) and ' "' in joined:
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

    def _cell_by_cell(self, texts: list[str], numbers: Array) -> tuple[Array, Array]:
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


def _blocks(rows: Iterator[Record], layout: Layout) -> Iterator[tuple[list[str], Array]]:
    """The rows below the header, without comments, and their line numbers.

    The first blocks are short, to find the columns of text.
    """
    texts, numbers, size, limit = [], [], 0, 0
    delimiter, _, header_line, names = layout
    for number, text in rows:
        is_comment = text[0] == "#" and len(cells_of(text, delimiter)) != len(names)
        if number > header_line and not is_comment:
            texts.append(text)
            numbers.append(number)
            if (size := size + len(text)) > limit:
                yield texts, np.array(numbers)
                texts, numbers, size, limit = [], [], 0, min(4 * size, BLOCK)
    if texts:
        yield texts, np.array(numbers)


def _check_size(cells: float, path: Path) -> None:
    if cells > MOST_CELLS:
        raise ValueError(f"{path} has more than {MOST_CELLS:,} cells, which is the limit.")
