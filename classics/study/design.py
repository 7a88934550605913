"""What a study does: by which criterion it judges, on which units, and how many times.

One criterion runs through the whole study. It tunes each method, sets the rule by which that
method turns its evidence into a class, chooses among the methods, and is what the verdict and
the permutation test judge. A rare class makes the difference plain. By the error, a rule does
best to ignore it. By the balanced error, missing it is as bad as missing a common class.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from classics.assessment.replicates import with_duplicates
from classics.core.checks import encode
from classics.data.dataset import Dataset
from classics.numerics.arrays import Array


@dataclass(frozen=True)
class Design:
    """The settings of a study. docs/commands.md explains them."""

    metric: str = "balanced_error"  # the criterion; or "error"
    is_published: bool = False  # set the methods up as Dudoit, Fridlyand and Speed did
    splits: int = 150
    nested: int = 20
    permutations: int = 0
    features: int = 40
    independent: bool = False  # join no rows, but for a group that the user named
    seed: int = 0

    @property
    def criterion(self) -> str:
        """The metric, in words."""
        return self.metric.replace("_", " ")

    def __str__(self) -> str:
        return (
            f"{self.splits} random 2:1 splits, with up to {self.features} features selected in "
            f"each learning set. The criterion is the {self.criterion}."
        )


class Units(NamedTuple):
    """The independent units. Each stays on one side of a split, and is one piece of evidence."""

    of_sample: Array  # (n,), numbers from 0
    statement: str = ""  # what joined the samples, if anything did
    is_automatic: bool = False

    @property
    def total(self) -> int:
        """How many there are."""
        return int(self.of_sample.max()) + 1


def independent_units(data: Dataset, design: Design) -> Units:
    """The groups that the user named; or else those that the table gives evidence of."""
    n, column = len(data.y), data.grouped_by or "group"
    groups = np.arange(n) if data.groups is None else encode(data.groups)[1]
    if data.groups is not None and not data.is_grouping_automatic:
        return Units(groups, _statement([f"have the same {column}"], groups))
    if design.independent:
        return Units(np.arange(n))

    joined = with_duplicates(data.X, groups)
    reasons = [f"have the same {column}"] if data.groups is not None else []
    if joined.max() < groups.max():
        reasons.append("are equal in every feature, beyond what chance explains,")
    if not reasons:
        return Units(joined)
    remedy = "If they are unrelated use --independent, and to group them otherwise --group."
    return Units(joined, f"Grouped automatically. {_statement(reasons, joined)} {remedy}", True)


def _statement(reasons: list[str], units: Array) -> str:
    return (
        f"Samples that {' or '.join(reasons)} stay together, which leaves {units.max() + 1:,} "
        "independent units."
    )
