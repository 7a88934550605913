"""A fitted tree as nodes with a left and a right, and as text."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from classics.core.decision import normalised
from classics.numerics.arrays import Array
from classics.trees.ranks import LearningSet
from classics.trees.rules import LEFT, RIGHT, UNKNOWN, Rules, cells_of
from classics.trees.segments import take
from classics.trees.structure import Grown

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

    def __init__(self, grown: Grown, data: LearningSet, index: int = 0, depth: int = 0) -> None:
        self._grown, self._data, self.index, self.depth = grown, data, index, depth
        trees = grown.trees
        self.is_leaf = not trees.is_split[index]
        self.counts: Array = trees.counts[index]
        self.probabilities = normalised(trees.masses[index])
        self.prediction: Any = data.classes[trees.decisions[index]]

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
        return None if self.is_leaf else self._split(0)

    @property
    def surrogates(self) -> list[Split]:
        """The splits that stand in for the primary, best first."""
        features = self._grown.get(surrogates=True).rules.feature[self.index]
        return [self._split(s) for s in range(1, len(features)) if features[s] >= 0]

    def walk(self, max_depth: float = np.inf) -> Iterator[tuple[str, Node]]:
        """This node and those below it, depth first, each with the condition that leads to it."""
        stack = [("root", self)]
        while stack:
            condition, node = stack.pop()
            yield condition, node
            if not node.is_leaf and node.depth < max_depth:
                split = node._split(0)
                stack += [(split.condition(side), node._child(side)) for side in (RIGHT, LEFT)]

    def steps(self, x: Array) -> Iterator[tuple[str, Node]]:
        """The nodes below this one that a coded case passes, each with the reason."""
        trees, node = self._grown.get(self._data.needs_surrogates(x)), self
        while not node.is_leaf:
            side, reason = int(trees.larger_side[node.index]), "the larger side"
            for s in range(trees.rules.feature.shape[1]):
                at = (np.array([node.index]), s)
                said = int(trees.rules.side(at, np.zeros(1, dtype=int), cells_of(x[None]))[0])
                if said != UNKNOWN:
                    side, split = said, node._split(s)
                    value = self._show(split.feature, x[split.feature])
                    reason = f"{'surrogate ' if s else ''}{split.condition(side)} (it is {value})"
                    break
            if s > 0:
                reason = f"{node._split(0).name} is unknown here, so {reason}"
            node = node._child(side)
            yield reason, node

    def __repr__(self) -> str:
        counts = " ".join(f"{count:.6g}" for count in self.counts)
        return f"[{counts}] {self.prediction}{' *' if self.is_leaf else ''}"

    def _child(self, side: int) -> Node:
        index = int(self._grown.trees.children[self.index, side])
        return Node(self._grown, self._data, index, self.depth + 1)

    def _split(self, s: int) -> Split:
        rule: Rules = take(self._grown.trees.rules, (self.index, s))
        j, flip = int(rule.feature), int(rule.reversed)
        words = list(zip(self._data.levels.get(j, ()), rule.sides, strict=False))
        left, right = (tuple(w for w, side in words if side == to ^ flip) for to in (LEFT, RIGHT))
        threshold = None if words else float(rule.threshold)
        text = "" if threshold is None else _short(threshold, self._data.X[:, j])
        name = self._data.names[j]
        return Split(j, name, float(rule.gain), threshold, not flip, (left, right), text)

    def _show(self, j: int, value: float) -> str:
        return self._data.levels[j][int(value)] if j in self._data.levels else f"{value:.12g}"


def _short(threshold: float, column: Array) -> str:
    """The threshold to four digits, or to as many more as it takes to divide the cases alike."""
    below = np.count_nonzero(column < threshold)
    for digits in range(4, 18):
        rounded = float(f"{threshold:.{digits}g}")
        if np.count_nonzero(column < rounded) == below and (column == rounded).sum() == 0:
            return repr(rounded).removesuffix(".0")
    return repr(threshold)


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
