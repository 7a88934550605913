"""A table as text, before any column has a meaning. Every kind of file is first read into this."""

from collections.abc import Collection
from pathlib import Path
from typing import NamedTuple

import numpy as np

from classics.core.text import listing, suggestion
from classics.data.notation import NUMBER, Notation, folded, is_gap
from classics.numerics.arrays import Array


class Cells(NamedTuple):
    """The header and the rows below it, and where they were in the file."""

    path: Path
    names: list[str]  # (m,)
    text: Array  # (n, m) strings
    lines: Array  # (n,) in the file; once transposed (m,)
    row_numbers: Array  # (n,) from 1 below the header, counting the rows that were skipped
    may_be_shifted: bool = False  # rows have a cell more than the header, taken for R's row names
    is_transposed: bool = False  # if so, column 0 holds the file's header
    notation: Notation = Notation()

    def column(self, j: int) -> list[str]:
        """The cells of a column, with "" for every spelling of a missing value."""
        texts = self.text[:, j].tolist()
        gaps = set(filter(is_gap, set(texts)))
        return ["" if text in gaps else text for text in texts]

    def feature_name(self, j: int) -> str:
        """A column's heading, or its number if it has none."""
        return self.names[j] or f"column {j + 1}"

    def rows(self, kept: Array | slice) -> Cells:
        """Some of the rows."""
        if np.array_equal(self.row_numbers[kept], self.row_numbers):
            return self  # which spares a copy
        lines = self.lines if self.is_transposed else self.lines[kept]
        return self._replace(text=self.text[kept], lines=lines, row_numbers=self.row_numbers[kept])

    def place(self, i: int, j: int) -> str:
        """Where a cell is in the file."""
        if self.is_transposed:
            return f"{self.path}, line {self.lines[j]}, column {self.text[i, 0]!r}"
        return f"{self.path}, line {self.lines[i]}, column {self.names[j] or j + 1!r}"

    def respelled(self, wanted: Collection[str]) -> Cells:
        """With each wanted name that is absent given to the heading that differs only in case."""
        absent = {folded(name): name for name in set(wanted) - set(self.names)}
        renamed = {name: absent.get(folded(name), name) for name in set(self.names) - set(wanted)}
        return self._replace(names=[renamed.get(name, name) for name in self.names])

    def shift_error(self) -> ValueError:
        """For a table that may be shifted, and whose first cells may not be row names."""
        return ValueError(
            f"{self.path}, line {self.lines[0]}: the row has one cell more than the header. "
            "Mend it, or give its first column a heading."
        )

    def find(self, name: str) -> int:
        """The one column of this name."""
        if (count := self.names.count(name)) > 1:
            raise ValueError(f"{self.path} has {count} columns named {name!r}. Rename all but one.")
        if count == 0:
            what = "row" if self.is_transposed else "column"
            raise ValueError(f"{self.path} has no {what} {name!r}.{self.hint(name)}")
        return self.names.index(name)

    def hint(self, name: str, taken: Collection[str] = ()) -> str:
        """A sentence on why no column has this name. It suggests none that is `taken`."""
        if not self.is_transposed and name in self.text[:, 0].tolist() and not name.isdecimal():
            return " It has such a row: if the features are in rows, use --transpose."
        names = f" It has {listing(self.names, 8)}."
        if name.isdecimal() or any(map(NUMBER.fullmatch, self.names)):
            return f"{names} If the header is missing, use --no-header and the columns' numbers."
        return suggestion(name, set(self.names[:100_000]).difference(taken)) or names
