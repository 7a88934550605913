"""Cases, their responses, and their names."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple, Self

import numpy as np

from classics.core.checks import encode
from classics.core.table import Table
from classics.data.notation import Notation
from classics.numerics.arrays import Array


class Reading(NamedTuple):
    """How a file was read, so that new samples are read alike. X has the types and the levels."""

    notation: Notation = Notation()
    columns: Sequence[str] = ()  # all of them, in the file's order
    label: str | None = None
    identifiers: Collection[str] = ()
    annotation: Collection[str] = ()  # with features in rows, the columns that were no samples
    has_header: bool = True
    may_be_shifted: bool = False


@dataclass(frozen=True, repr=False, eq=False)
class Dataset:
    """`X` has a row for each sample and carries the names; `y` has each sample's response."""

    X: Table
    y: Array
    name: str
    is_expression: bool = False  # whether all features are genes on one scale
    groups: Array | None = None  # samples that share a value must not be split
    notes: tuple[str, ...] = ()  # what reading the file set aside
    grouped_by: str | None = None  # the column that `groups` came from
    is_grouping_automatic: bool = False  # whether the reader chose that column
    reading: Reading = field(default_factory=Reading)

    @property
    def feature_names(self) -> list[str]:
        """The names of the columns of X."""
        return self.X.labels.tolist()

    @property
    def sample_names(self) -> list[str]:
        """The names of the rows of X, or their numbers from 1."""
        names = range(1, len(self.X) + 1) if self.X.row_names is None else self.X.row_names
        return [str(name) for name in names]

    def subset(self, rows: Any = slice(None), features: Any = slice(None)) -> Self:
        """Some of the samples, by mask or position, and some of the features, also by name."""
        groups = None if self.groups is None else self.groups[rows]
        y = self.y[rows] if len(self.y) else self.y
        return replace(self, X=self.X[rows][:, features], y=y, groups=groups)

    def __repr__(self) -> str:
        n, p = self.X.shape
        head = f"{self.name}: {n:,} samples × {p:,} features"
        if self.is_grouping_automatic:
            head += f", grouped by {self.grouped_by!r}"
        if len(self.y) == 0:
            return head
        if self.y.dtype.kind == "f":
            return f"{head}; a continuous response"
        classes, y = encode(self.y)
        sizes = zip(classes, np.bincount(y), strict=True)
        return f"{head}; " + ", ".join(f"{label} {size}" for label, size in sizes)
