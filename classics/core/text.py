"""Plain-text tables and lists, for summaries and messages."""

from collections.abc import Iterable, Sequence
from typing import Any
lazy from difflib import get_close_matches

import numpy as np

from classics.numerics.arrays import Array

MOST_ROWS = 20  # a summary shows this many features, and counts the rest


def quoted(value: Any) -> str:
    """A value as Python would write it, without NumPy's type around it."""
    return repr(value.item() if isinstance(value, np.generic) else value)


def listing(values: Sequence[Any] | Array, most: int = 5) -> str:
    """'a', 'b', 'c' and 7 more"""
    shown = ", ".join(quoted(value) for value in values[:most])
    return shown if len(values) <= most else f"{shown} and {len(values) - most} more"


def suggestion(word: str, known: Iterable[str]) -> str:
    """A sentence that offers the nearest known word, if any is near."""
    spelling = {name.lower(): name for name in known}
    nearest = get_close_matches(word.lower(), spelling, n=1)
    return f" Did you mean {spelling[nearest[0]]!r}?" if nearest else ""


def aligned_numbers(values: Any, digits: int = 7) -> list[str]:
    """Numbers as R prints a column: common decimals, enough to show `digits` of each."""
    values = np.asarray(values, dtype=float)
    shortest = [
        np.format_float_positional(value, precision=digits, fractional=False, trim="-")
        for value in values
    ]
    decimals = max((len(text.partition(".")[2]) for text in shortest), default=0)
    if decimals > digits + 5 or any(len(text) > 15 for text in shortest):
        return [f"{value:.{digits - 1}e}" for value in values]
    return [f"{value:.{decimals}f}" for value in values]


def text_table(header: Sequence[Any], rows: Iterable[Sequence[Any]]) -> str:
    """Columns lined up: the first to the left, the others to the right."""
    lines = [[str(cell) for cell in row] for row in (header, *rows)]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    return "\n".join(
        "  ".join(
            [line[0].ljust(widths[0]), *map(str.rjust, line[1:], widths[1:], strict=True)]
        ).rstrip()
        for line in lines
    )


def matrix_table(values: Array, rows: Any, columns: Any, digits: int = 7, corner: str = "") -> str:
    """A matrix with named rows and columns, cut short if it is large."""
    shown = values[:MOST_ROWS, :MOST_ROWS]
    cells = [aligned_numbers(column, digits) for column in shown.T]
    text = text_table([corner, *columns[:MOST_ROWS]], zip(rows[:MOST_ROWS], *cells, strict=True))
    for size, what in zip(values.shape, ("rows", "columns"), strict=True):
        if size > MOST_ROWS:
            text += f"\n... and {size - MOST_ROWS} more {what}"
    return text


def named_numbers(values: Any, names: Any, digits: int = 7) -> str:
    """A row of numbers under their names."""
    table = text_table(["", *names], [["", *aligned_numbers(values, digits)]])
    return "\n".join(line[2:] for line in table.splitlines())


def sections(*parts: str) -> str:
    """The parts that are not empty, a blank line apart."""
    return "\n\n".join(part for part in parts if part)
