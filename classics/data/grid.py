"""The cells of a table, each a number or a piece of text, before any column has a meaning."""

import re
from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from classics.core.features import word_for
from classics.core.text import listing, suggestion
from classics.numerics.arrays import Array

MISSING = {"", "?", ".", "NA", "na", "N/A", "n/a", "<NA>", "#N/A", "#NV"}
MISSING |= {"NaN", "nan", "NAN", "NULL", "null"}
SOURCE = "patient(en|in)?|pat[\\W_]?(nr|id|no)|subject|participant|donor|mouse|animal|mrn"
ID_NAME = re.compile(
    rf"""\#? \s* (?i:
        (.*[\W_])? id | id[\W_].* | name | index | barcode | nr\.? | no\. | \# | unnamed:\ 0
        | ({SOURCE}|sample|specimen|probe|case|record|row) [\W_]? (id|no|nr|number|name|\#)? \.?
    ) | No | .*[a-z](ID|Id)""",
    re.VERBOSE,
)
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

    def share_of_words(self) -> Array:
        """For each column, the share of its cells that are neither numbers nor missing."""
        is_word = np.array(
            [self.notation.number(w) is None and w not in MISSING for w in self.words]
        )
        row, column = self.is_text.nonzero()
        counts = np.bincount(column, is_word[self.values[row, column].astype(int)], len(self.names))
        return counts / len(self.values)

    def transposed(self, heading: int, kept: Array) -> Grid:
        """With one column as the header, and the kept columns as rows under their names."""
        samples = [self.names[j] for j in kept]
        values, is_text = (
            np.ones((len(kept), 1 + len(self.lines)), kind) for kind in (float, bool)
        )
        values[:, 0] = len(self.words) + np.arange(len(kept))
        for i, j in enumerate(kept):
            values[i, 1:], is_text[i, 1:] = self.values[:, j], self.is_text[:, j]
        names, lines = ["", *self.texts(heading)], np.append(self.lines[0] - 1, self.lines)
        grid = replace(self, names=names, values=values, is_text=is_text, lines=lines)
        return replace(grid, words=self.words + samples, file_columns=samples)
