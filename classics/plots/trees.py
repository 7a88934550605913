"""A tree, and its pruning curve."""

import textwrap
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import to_rgb

from classics.plots.style import GREY, axes, colour, plain, plot_cross_validation
from classics.trees.nodes import depth_that_fits


def plot_tree(tree: Any, ax: Axes | None = None, most_leaves: int = 12) -> Axes:
    """Each node's class and class counts, and the condition on each branch.

    A larger tree is drawn down to the depth that has `most_leaves` ends; … marks a cut branch.
    """
    depth = depth_that_fits(tree.root_, most_leaves)
    nodes = [node for _, node in tree.root_.walk(depth)]
    ends = [node for node in nodes if node.is_leaf or node.depth == depth]
    x = {node.index: float(place) for place, node in enumerate(ends)}
    ax = axes(ax, size=(max(1.35 * len(ends), 5), 1.2 + 1.35 * depth))
    inches = ax.get_position().width * ax.figure.bbox.width / ax.figure.dpi / len(ends)
    width = int(np.clip(22 * inches, 10, 17))  # letters in a line
    font: dict[str, Any] = {
        "ha": "center",
        "va": "center",
        "fontsize": float(np.clip(8 * inches, 5, 12)),
    }

    for node in reversed(nodes):  # children before their parent
        if node.index not in x:
            children = (node.left, node.right)
            x[node.index] = (x[node.left.index] + x[node.right.index]) / 2
            for side, child in enumerate(children):
                corners = [-node.depth, -node.depth, -child.depth]
                ax.plot([x[node.index], *[x[child.index]] * 2], corners, color=GREY, lw=1)
                condition = plain(textwrap.fill(node.split.condition(side), width, max_lines=4), 80)
                blank = {"facecolor": "white", "edgecolor": "none", "pad": 1}
                ax.text(x[child.index], 0.55 - child.depth, condition, bbox=blank, **font)
        ink = colour(int(np.searchsorted(tree.classes_, node.prediction)))
        tint = 1 - (1 - np.array(to_rgb(ink))) * (0.4 if node.is_leaf else 0.12)
        counts = textwrap.fill(" ".join(f"{count:.4g}" for count in node.counts), 14)
        cut = " …" if node.depth == depth and not node.is_leaf else ""
        box = {"boxstyle": "round", "facecolor": tint, "edgecolor": ink}
        label = f"{plain(node.prediction, 14)}{cut}\n{counts}"
        ax.text(x[node.index], -node.depth, label, bbox=box, **font)

    ax.set(xlim=(-0.55, len(ends) - 0.45), ylim=(-depth - 0.3, 0.3), xticks=[], yticks=[])
    ax.spines[:].set_visible(False)
    ax.set_xlabel(plain(f"counts of {', '.join(map(str, tree.classes_))}", 100), color=GREY)
    return ax


def plot_pruning(tree: Any, ax: Axes | None = None) -> Axes:
    """Risk against the number of leaves, on the learning set and by cross-validation."""
    path = tree.pruning_path_
    ax = axes(ax, "leaves", "risk (mean loss)")
    ax.plot(path.n_leaves, path.risk, ".-", color=colour(1), label="learning set")
    plot_cross_validation(ax, path.n_leaves, path.cv_risk, path.cv_se)
    if path.n_leaves[-1] > 30:
        ax.set_xscale("log")
        ax.xaxis.set_major_formatter("{x:g}")
    else:
        ax.locator_params(axis="x", integer=True)
    return ax
