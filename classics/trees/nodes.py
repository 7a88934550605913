"""A fitted tree as nodes with a left and a right, and as text."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from classics.core.decision import normalised
from classics.numerics.arrays import Array, ratio
from classics.numerics.records import take
from classics.trees.priors import ClassesWithCosts
from classics.trees.structure import LEFT, NO_FEATURE, RIGHT, UNKNOWN, Splits

DEEPEST_INDENT = 30


@dataclass(frozen=True)
class Split:
    """A question about one feature. For a surrogate, `gain` is the adjusted agreement."""

    feature: int
    name: str
    gain: float
    threshold: float | None  # None for a categorical feature
    less_goes_left: bool
    levels: tuple[tuple[str, ...], tuple[str, ...]]  # those that go left, and right
    _threshold_text: str = field(repr=False)

    def condition(self, side: int) -> str:
        """What the cases on one side have in common, such as 'age < 54.5'."""
        if self.threshold is None:
            return f"{self.name} = {', '.join(self.levels[side])}"
        is_less = (side == LEFT) == self.less_goes_left
        return f"{self.name} {'<' if is_less else '>='} {self._threshold_text}"


class Node:
    """One node. `left`, `right` and `split` are None in a leaf."""

    def __init__(self, model: Any, index: int = 0) -> None:
        self._model, self.index = model, index
        tree = model._tree
        self.depth = int(tree.depth[index])
        self.is_leaf = bool(tree.splits.feature[index] == NO_FEATURE)
        self.counts = class_counts(model, index)
        self.probabilities = normalised(tree.sums[index])
        self.prediction: Any = model.classes_[tree.prediction[index]]

    @property
    def left(self) -> Node | None:
        """The child for the cases that meet `split.condition(0)`."""
        return None if self.is_leaf else self._child(LEFT)

    @property
    def right(self) -> Node | None:
        """The child for the others."""
        return None if self.is_leaf else self._child(RIGHT)

    @property
    def split(self) -> Split | None:
        """The primary split."""
        return None if self.is_leaf else self._described(take(self._model._tree.splits, self.index))

    @property
    def surrogates(self) -> list[Split]:
        """The splits that stand in for the primary, best first."""
        splits = take(self._model._with_surrogates().surrogates.splits, self.index)
        used = np.flatnonzero(splits.feature != NO_FEATURE)
        return [self._described(take(splits, s)) for s in used]

    def walk(self, max_depth: float = np.inf) -> Iterator[tuple[str, Node]]:
        """This node and those below it, depth first, each with the condition that leads to it."""
        stack = [("root", self)]
        while stack:
            condition, node = stack.pop()
            yield condition, node
            if node.depth < max_depth and (split := node.split):
                stack += [(split.condition(side), node._child(side)) for side in (RIGHT, LEFT)]

    def steps(self, x: Array) -> Iterator[tuple[str, Node]]:
        """The nodes below this one that a coded case passes, each with the reason."""
        node = self
        while split := node.split:
            side, reason = node._answer(self._model._tree.splits, x)
            if side == UNKNOWN:
                side, reason = node._answer_without_primary(x)
                reason = f"{split.name} is unknown here, so {reason}"
            node = node._child(side)
            yield reason, node

    def __repr__(self) -> str:
        counts = " ".join(f"{count:.6g}" for count in self.counts)
        return f"[{counts}] {self.prediction}{' *' if self.is_leaf else ''}"

    def _child(self, side: int) -> Node:
        return Node(self._model, int(self._model._tree.children[self.index, side]))

    def _answer(self, splits: Splits, x: Array) -> tuple[int, str]:
        """The side to which this node's entry in `splits` sends a case, and why."""
        side = splits.side(np.array([self.index]), x[None], np.array([0])).item()
        if side == UNKNOWN:
            return side, ""
        split = self._described(take(splits, self.index))
        value, words = x[split.feature], self._model._coding.levels.get(split.feature)
        shown = words[int(value)] if words else f"{value:.12g}"
        return side, f"{split.condition(side)} (it is {shown})"

    def _answer_without_primary(self, x: Array) -> tuple[int, str]:
        splits, larger_side = self._model._with_surrogates().surrogates
        for s in range(splits.feature.shape[1]):
            side, reason = self._answer(take(splits, np.s_[:, s]), x)
            if side != UNKNOWN:
                return side, f"surrogate {reason}"
        return int(larger_side[self.index]), "the larger side"

    def _described(self, split: Splits) -> Split:
        j, flip, coding = int(split.feature), int(split.flipped), self._model._coding
        words = list(zip(coding.levels.get(j, ()), split.sides, strict=False))
        left, right = (tuple(w for w, side in words if side == to ^ flip) for to in (LEFT, RIGHT))
        threshold = None if words else float(split.threshold)
        text = "" if threshold is None else _short(threshold, float(split.gap))
        return Split(
            j, coding.names[j], float(split.gain), threshold, not flip, (left, right), text
        )


def _short(threshold: float, gap: float) -> str:
    """The threshold to four digits, or to as many more as keep it near the middle of its gap."""
    rounded = (float(f"{threshold:.{digits}g}") for digits in range(4, 18))
    return repr(next(r for r in rounded if abs(r - threshold) <= gap / 4)).removesuffix(".0")


def class_counts(model: Any, nodes: Array | int) -> Array:
    """(..., K): the weight of each class in some nodes, as it was before any priors."""
    response = model._settings.response
    for_priors = response.for_priors if isinstance(response, ClassesWithCosts) else 1.0
    return ratio(model._tree.sums[nodes], for_priors)


def summed_gains(splits: Splits, p: int) -> Array:
    """(p,): the gains of the splits on each feature."""
    is_used = splits.feature != NO_FEATURE
    return np.bincount(splits.feature[is_used], splits.gain[is_used], p).astype(float)


def as_text(root: Node, max_depth: float = np.inf) -> str:
    """One line a node, indented by depth."""
    lines = []
    for condition, node in root.walk(max_depth):
        indent = "  " * min(node.depth, DEEPEST_INDENT)
        depth = f"(depth {node.depth}) " if node.depth > DEEPEST_INDENT else ""
        more = " ..." if node.depth == max_depth and not node.is_leaf else ""
        lines.append(f"{indent}{depth}{condition}  {node!r}{more}")
    return "\n".join(lines)


def depth_that_fits(root: Node, most_leaves: int) -> int:
    """The greatest depth down to which the tree has at most so many ends."""
    level, ends = [root], 1
    while splits := [node for node in level if not node.is_leaf]:
        if (ends := ends + len(splits)) > most_leaves:
            break
        level = [node._child(side) for node in splits for side in (LEFT, RIGHT)]
    return level[0].depth
