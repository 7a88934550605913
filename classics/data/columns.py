"""What a column is: numbers, categories or labels."""

import re
from collections import Counter
from collections.abc import Callable
from itertools import compress
from typing import NamedTuple

import numpy as np

from classics.core.features import LARGEST, code_words
from classics.core.text import listing
from classics.data.grid import MISSING, Grid
from classics.numerics.arrays import Array

NO_NUMBER = re.compile(r"none|missing|null|n[./]?a\.?|[-–—]+|#[\w/]+[!?]", re.IGNORECASE)
DECORATED_NUMBER = re.compile(r"[-+−(]?[$€£]?\s?[-+]?\d[\d.,'\s]*[%€)]?(?:[eE][-+]?\d+)?")
TOTAL = re.compile(r"(grand )?totals?:?|sum(me)?:?|gesamt:?", re.IGNORECASE)
NUMBER_WITH_UNIT = re.compile(r"\W{0,2}\d+([.,]\d+|\s)\D{0,8}")


class Column(NamedTuple):
    """Numbers; or, with `levels`, positions among them. NaN is missing."""

    values: Array
    levels: tuple[str, ...] = ()
    doubt: str = ""  # why it cannot be a feature as it stands


def interpret(grid: Grid, j: int, kind: str = "") -> Column:
    """A column as numbers or as categories. `kind` may insist on "numbers" or "categories"."""
    texts = grid.texts(j)
    if kind == "categories":  # pandas writes the code 2 as 2.0 if another is missing
        texts = [re.sub(r"^(-?\d+)\.0$", r"\1", text) for text in texts]
    counts = Counter(texts)
    for spelling in MISSING:
        del counts[spelling]
    is_read = set(compress(texts, (~grid.is_text[:, j]).tolist()))
    number = {t: float(t) if t in is_read else grid.notation.number(t) for t in counts}
    words = [t for t in counts if number[t] is None and not NO_NUMBER.fullmatch(t)]
    numbers = [t for t in counts if number[t] is not None]
    if kind != "categories" and not words and (numbers or len(counts) < 2):
        return Column(np.array([number.get(text) for text in texts], dtype=float))

    pattern = NUMBER_WITH_UNIT if len(words) > 10 else DECORATED_NUMBER  # a few may be categories
    decorated = [
        word
        for word in words
        if (DECORATED_NUMBER.fullmatch(word) or pattern.fullmatch(word)) and not _is_date(word)
    ]
    is_mostly_words = (
        len(words) >= len(numbers) and 2 * sum(counts[w] for w in words) >= counts.total()
    )
    doubt = ""
    if (
        kind != "categories"
        and words
        and (kind or not is_mostly_words or 2 * len(decorated) > len(words))
    ):
        word = (decorated or words)[0]
        remedy = (
            "Correct it, or write NA. If the column holds categories use --categorical, and to "
            "ignore it --drop."
        )
        if re.fullmatch(r"[-+]?[\d.,]+", word):
            remedy = (
                "If it has a decimal comma use --decimal ',', and if a decimal point --decimal '.'."
            )
        doubt = f"{grid.place(texts.index(word), j)}: {word[:60]!r} is not a number. {remedy}"
    codes, levels = code_words([text if text in counts else None for text in texts])
    return Column(np.array(codes), levels, doubt)


def _is_date(word: str) -> bool:
    return bool(re.fullmatch(r"\d\d?\.\d\d?\.\d{2,4}", word))


def check_finite(grid: Grid, X: Array, columns: Array) -> None:
    """X holds these columns of the grid."""
    if np.fmax.reduce(X, axis=None) > LARGEST or np.fmin.reduce(X, axis=None) < -LARGEST:
        i, j = np.argwhere(np.abs(X) > LARGEST)[0]
        raise ValueError(
            f"{grid.place(int(i), columns[j])}: {X[i, j]} is not usable. Correct it, or write NA."
        )


def as_labels(
    texts: list[str], grid: Grid, place: Callable[[int], str], continuous: bool
) -> tuple[Array, Array]:
    """Which rows have a label, and those labels. Whole numbers become integers."""
    known = np.array([text not in MISSING for text in texts])
    distinct = list(dict.fromkeys(text for text in texts if text not in MISSING))
    if not distinct:
        raise ValueError(f"{place(0)}: no row has a label.")
    number = {text: grid.notation.number(text) for text in distinct}
    words = [text for text, value in number.items() if value is None or not abs(value) < 1e15]
    present, n, K = [text for text in texts if text in number], int(known.sum()), len(distinct)
    if TOTAL.fullmatch(texts[-1]) and texts.count(texts[-1]) == 1:
        raise ValueError(
            f"{place(len(texts) - 1)}: {texts[-1]!r} looks like a row of totals, not a class. "
            "Remove the row, or rename the class."
        )
    if continuous:
        if words:
            raise ValueError(f"{place(texts.index(words[0]))}: {words[0]!r} is not a number.")
        return known, np.array([number[text] for text in present])

    is_whole = not words and all(value == int(value or 0) for value in number.values())
    is_measured = 2 * len(words) < K and (K > 50 or (K > 10 and (n < 5 * K or not is_whole)))
    if is_measured or (K == n > 4):
        what = "looks continuous" if 2 * len(words) < K else "names the samples"
        raise ValueError(
            f"{place(texts.index(distinct[0]))}: the label {what}, with {K} values in {n} rows "
            f"({listing(distinct, 3)}). Name a column of classes, or cut this one into classes."
        )
    spelling: dict[str, str] = {}
    for text in distinct:
        if (first := spelling.setdefault(" ".join(text.casefold().split()), text)) != text:
            raise ValueError(
                f"{place(texts.index(text))}: the labels {text!r} and {first!r} differ only in "
                "case or spacing. Spell them alike, or give them clearly different names."
            )
    if is_whole and not any(re.match(r"0\d", text) for text in distinct):
        return known, np.array([int(number[text] or 0) for text in present])
    return known, np.array(present)
