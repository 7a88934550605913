"""From a column of text to a feature: numbers, or categories."""

import re
from collections import Counter
from collections.abc import Collection
from itertools import compress

import numpy as np

from classics.core.features import LARGEST, code_words
from classics.core.table import Table
from classics.core.text import listing
from classics.data.cells import Cells
from classics.data.notation import folded, is_gap
from classics.numerics.arrays import Array

# Among numbers these are missing values, and among words they are words.
NO_NUMBER = re.compile(r"none|missing|null|n[./]?a\.?|[-–—]+", re.IGNORECASE)
DECORATED_NUMBER = re.compile(
    r"(?!\d+\.\d\d?\.)[-+−(]?[$€£]?\s?[-+]?\d[\d.,'’\s]*(e[-+]?\d+|[%€)])?"
)
NUMBER_WITH_UNIT = re.compile(rf"{DECORATED_NUMBER.pattern}|\W{{0,2}}\d+([.,]\d+|\s)\D{{0,8}}")
CASE_MATTERS = re.compile(r"(?!no$)..?|((.)\2)+")  # as in Co and CO, or AaBb and AABB


def features_in(
    cells: Cells, columns: list[int], categorical: Collection[str], notes: list[str]
) -> Table:
    """These columns as features, apart from those that hold no value."""
    X = np.empty((len(cells.text), len(columns)))
    names, levels, empty = list[str](), {}, []
    for j in columns:
        column, k, name = Column(cells, j), len(names), cells.feature_name(j)
        if not (column.is_number.any() or column.words or column.holds_words()):
            empty += [name] if cells.names[j] else []
            continue
        names.append(name)
        if name in categorical or column.holds_words():
            X[:, k], levels[k] = column.as_categories()
            if len(set(map(folded, levels[k]))) < len(levels[k]):
                notes.append(f"Check {name!r}: {listing(levels[k])} count as different categories.")
        else:
            X[:, k] = column.as_numbers()
    if empty:
        notes.append(f"{len(empty)} column(s) hold no value: {listing(empty)}.")
    if not names:
        raise ValueError(f"{cells.path} has no feature left. {' '.join(notes)} --keep retains one.")
    return Table(np.ascontiguousarray(X[:, : len(names)]), names, levels)


class Column:
    """The cells of one column, sorted into numbers, words and missing values."""

    def __init__(self, cells: Cells, j: int) -> None:
        self.cells, self.j = cells, j
        self.texts: list[str] = cells.text[:, j].tolist()
        self.numbers = cells.notation.numbers(self.texts)  # NaN where a cell holds none
        self.is_number = ~np.isnan(self.numbers)
        others = [] if self.is_number.all() else compress(self.texts, (~self.is_number).tolist())
        self.others = {text: n for text, n in Counter(others).items() if not is_gap(text)}
        self.words = {text: n for text, n in self.others.items() if not NO_NUMBER.fullmatch(text)}

    def holds_words(self) -> bool:
        """Whether these are words, rather than numbers of which some may be miswritten."""
        if not self.words:
            return len(self.others) > 1 and not self.is_number.any()
        is_mostly_words = sum(self.words.values()) >= self.is_number.sum() and (
            len(self.words) >= len(np.unique(self.numbers[self.is_number]))
        )
        return bool(is_mostly_words) and 2 * len(self._miswritten()) <= len(self.words)

    def _miswritten(self) -> list[str]:
        """Words such as 5% or 1,250. A few doses such as 5 mg may be categories; many are not."""
        pattern = NUMBER_WITH_UNIT if len(self.words) > 10 else DECORATED_NUMBER
        return list(filter(pattern.fullmatch, self.words))

    def as_numbers(self) -> Array:
        """NaN is missing. A word or an infinity is refused."""
        if self.words:
            word = (self._miswritten() or list(self.words))[0]
            remedy = "Correct it, write NA, or remove the row; or use --categorical or --drop."
            if re.fullmatch(r"[-+]?[\d.,'’\s]+", word):
                remedy = "For a decimal comma use --decimal ',', and for a point --decimal '.'."
            place = self.cells.place(self.texts.index(word), self.j)
            raise ValueError(f"{place}: {word[:60]!r} is not a number. {remedy}")
        if (is_huge := np.abs(self.numbers) > LARGEST).any():
            i = int(is_huge.argmax())
            place = self.cells.place(i, self.j)
            raise ValueError(f"{place}: {self.texts[i]} is not usable. Correct it, or write NA.")
        return self.numbers

    def as_categories(self) -> tuple[Array, tuple[str, ...]]:
        """Each cell's position among the sorted levels (NaN is missing), and those levels."""
        level, commonest = {}, dict[str, str]()
        for text, _ in Counter(sorted(self.texts)).most_common():
            word = re.sub(r"^(-?\d+)[.,]0$", r"\1", text)  # pandas writes 2.0 beside a gap
            meaning = word if CASE_MATTERS.fullmatch(folded(word)) else folded(word)
            level[text] = None if is_gap(text) else commonest.setdefault(meaning, word)
        codes, levels = code_words([level[text] for text in self.texts])
        return np.array(codes), levels
