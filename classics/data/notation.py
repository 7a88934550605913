"""How numbers, missing values and dates are written in a cell."""

import re
from collections.abc import Sequence
from typing import NamedTuple
from unicodedata import normalize

import numpy as np

from classics.numerics.arrays import Array

MISSING = {"", "?", ".", "NA", "na", "N/A", "n/a", "<NA>", "#N/A", "#NV"}
MISSING |= {"NaN", "nan", "NAN", "NULL", "null"}
SPREADSHEET_ERROR = re.compile(r"#[\w/¡¿]+[!?]|#N/[ABD]|#{3,}|Err:\d{3}")

NUMBER = re.compile(r"[-+]?\d*[.,]?\d+([eE][-+]?\d+)?")
MAY_BE_THOUSANDS = re.compile(r"[-+]?[1-9]\d{0,2}[.,]\d{3}")
WITH_THOUSANDS = re.compile(r"(?<![\d.,])\d{1,3}([,'’\s]\d{3})+(?![\d,])")

MONTH = r"(jan|feb|m[aä]r|apr|ma[iy]|jun|jul|aug|sep|o[ck]t|nov|de[cz])[a-z]{0,6}\.?"
DAY, YEAR, TIME = r"\d\d?(st|nd|rd|th|\.)?", r"(19|20)\d\d", r"\d\d?:[0-5]\d"
DATE = re.compile(
    rf"""([a-z]+,?\ )? (                                              # Friday,
      {YEAR} [-/.年] \d\d? [-/.月] \d\d? 日? | {YEAR} [-/] [01]\d     # 2024-01-05, 2024-01
    | \d\d? [-/.] \d\d? [-/.] (\d\d|{YEAR}) | [01]?\d [-/] {YEAR}     # 5.1.24, 1/2024
    | {YEAR} (0[1-9]|1[0-2]) [0-3]\d                                  # 20240105
    | ({DAY}|{YEAR}) [-/\ ]? {MONTH} (,? [-/\ ]? \d{{2,4}})?          # 5 Jan 2024, 05JAN24
    | {MONTH} [-/\ ] ({DAY},?\ )? \d{{1,4}}                           # January 5, 2024
    ) ([T,\ ]+ {TIME} .*)? | (?!1:..$) {TIME} (:[\d.]+)? (\ ?[ap]m)?  # 9:30, but no titre 1:40""",
    re.IGNORECASE | re.VERBOSE,
)


def is_gap(text: str) -> bool:
    """Whether a cell is missing, whatever its column holds."""
    return text in MISSING or (text[0] in "#E" and bool(SPREADSHEET_ERROR.fullmatch(text)))


def folded(text: str) -> str:
    """A word without what people vary in typing it: case, spacing and a closing full stop."""
    return " ".join(normalize("NFKC", text).casefold().split()).removesuffix(".")


class Notation(NamedTuple):
    """The decimal mark. Only if the user named it does the other mark separate thousands."""

    decimal: str = "."
    has_thousands: bool = False

    def numbers(self, texts: Sequence[str]) -> Array:
        """The number in each cell, or NaN."""
        joined = "\0".join(texts)  # to respell all the cells at once
        joined = joined.replace("−", "-").replace("_", "?")  # Python would read 1_0 as 10
        if self.decimal == ",":
            joined = joined.translate(str.maketrans(",.", ".,"))
        if self.has_thousands:
            joined = WITH_THOUSANDS.sub(lambda digits: re.sub(r"\D", "", digits[0]), joined)
        return np.fromiter(map(_float_or_nan, joined.split("\0")), float, len(texts))


def _float_or_nan(text: str) -> float:
    try:
        return float(text)
    except ValueError:
        return np.nan


def guess_notation(text: Array, has_semicolons: bool, learned: Notation | None = None) -> Notation:
    """The notation of some columns of cells: the `learned` one, unless they rule it out.

    Where 1,250 or 1.250 is in doubt, it is no number in this notation, so the user is asked.
    """
    numbers = list(filter(NUMBER.fullmatch, text.ravel().tolist()))
    marked = {mark: [number for number in numbers if mark in number] for mark in ".,"}
    is_certain = {mark: not all(map(MAY_BE_THOUSANDS.fullmatch, marked[mark])) for mark in ".,"}
    commoner = "," if len(marked[","]) > len(marked["."]) else "."
    if is_certain[commoner] and (learned is None or learned.decimal != commoner):
        return Notation(commoner)
    if learned is not None or not has_semicolons:
        return learned or Notation(".")
    has_1_250_beside_980 = any(
        any(map(str.isdecimal, column)) and any(map(MAY_BE_THOUSANDS.fullmatch, column))
        for column in text.T.tolist()
    )
    return Notation("," if has_1_250_beside_980 or not marked["."] else commoner)
