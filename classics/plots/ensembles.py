"""What forests and boosting tell about themselves and their data."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes

from classics.core.checks import find_class
from classics.core.metrics import error_rate
from classics.core.table import Table
from classics.ensembles.importance import Importance
from classics.numerics.arrays import Array, Data, largest
from classics.plots.distributions import plot_classes
from classics.plots.style import GREY, axes, colour, plain


def plot_oob_error(model: Any, ax: Axes | None = None) -> Axes:
    """The out-of-bag error as members are added."""
    curve = model.oob_error_curve_
    ax = axes(ax, "members", "out-of-bag error")
    ax.plot(np.arange(1, len(curve) + 1), curve, color=colour(0))
    ax.set_ylim(0, None)
    return ax


def plot_votes(model: Any, ax: Axes | None = None) -> Axes:
    """Each case's out-of-bag votes as a bar, by true class and from the surest to the least."""
    votes, y = model.oob_votes_, model._y
    order, edges = np.lexsort((-model.margins_, y)), np.arange(len(y) + 1)
    ax = axes(ax, "cases, by true class", "share of out-of-bag votes")
    for k, top in reversed(list(enumerate(votes[order].cumsum(axis=1).T))):
        ax.stairs(top, edges, fill=True, color=colour(k))
    sizes = np.bincount(y)
    ax.vlines(sizes.cumsum()[:-1], 0, 1, color="white", lw=2)
    ax.set_xticks(sizes.cumsum() - sizes / 2, [plain(label, 14) for label in model.classes_])
    for k, label in enumerate(ax.get_xticklabels()):
        label.set(color=colour(k), fontweight="bold")
    ax.set(xlim=(0, len(y)), ylim=(0, 1))
    return ax


def plot_margins(model: Any, ax: Axes | None = None) -> Axes:
    """Each learning case's out-of-bag margin. The worst of those below 0 are named."""
    ax = _by_case(model, model.margins_, "out-of-bag margin", model.suspects()[:8], ax)
    ax.axhline(0, color=GREY, ls=":")
    ax.set_ylim(-1.1, 1.1)
    return ax


def plot_outliers(model: Any, ax: Axes | None = None, X: Data = None) -> Axes:
    """Each learning case's outlier score, with the five highest named. Pickles need X."""
    scores = model.outlier_scores(X)
    return _by_case(model, scores, "outlier score", largest(scores, 5), ax)


def plot_proximities(model: Any, ax: Axes | None = None, X: Data = None) -> Axes:
    """The map of the learning cases in which those that share leaves lie close. Pickles need X."""
    points = Table(model.proximity_map(X), ["proximity axis 1", "proximity axis 2"])
    return plot_classes(points, model.classes_[model._y], ax=ax)


def plot_importance(
    source: Any, ax: Axes | None = None, most: int = 15, of_class: Any = None
) -> Axes:
    """The leading features of `permutation_importance()`, ± 2 se, or of a model by its gains."""
    errors = None
    if isinstance(source, Importance):
        values, errors, names = source.mean, 2 * source.se, source.names
        what = "fall in out-of-bag accuracy when permuted"
        if of_class is not None:
            k = find_class(of_class, source.classes, "of_class")
            values, errors = source.by_class[k], 2 * source.se_by_class[k]
            what += f", in class {plain(of_class)}"
    else:
        values = source.importance_ if hasattr(source, "importance_") else source.gini_importance_
        names, what = source.feature_names_, "summed fall in impurity"
    top = largest(values, most)[::-1]
    ax = axes(ax, what, "feature", size=(6, 1.2 + 0.26 * len(top)))
    spread = None if errors is None else errors[top]
    ax.barh(range(len(top)), values[top], xerr=spread, color=colour(5), ecolor=colour(0))
    ax.set_yticks(range(len(top)), [plain(name, 30) for name in names[top]])
    ax.locator_params(axis="x", nbins=5)
    return ax


def plot_boosting(
    model: Any, X: Data, y: Data, new: Data = None, truth: Data = None, ax: Axes | None = None
) -> Axes:
    """By round: the error on the learning set, its bound, and the error on any test set."""
    rounds = np.arange(1, len(model.weights_) + 1)
    ax = axes(ax, "round", "error")
    ax.plot(rounds, model.error_bounds_, "--", color=GREY, label="bound on training error")
    for name, ink, cases, labels in (("training", 1, X, y), ("test", 0, new, truth)):
        if cases is not None:
            errors = [error_rate(labels, said) for said in model.staged_predict(cases)]
            ax.plot(rounds, errors, color=colour(ink), label=f"{name} error")
    ax.set_ylim(0, None)
    ax.legend(fontsize="small")
    return ax


def _by_case(model: Any, values: Array, what: str, named: Array, ax: Axes | None) -> Axes:
    points = Table(np.column_stack([np.arange(len(values)), values]), ["row", what])
    ax = plot_classes(points, model.classes_[model._y], ax=ax)
    for i in named:
        name = plain(i if model._row_names is None else model._row_names[i], 14)
        ax.annotate(name, (i, values[i]), (4, 2), textcoords="offset points", fontsize="small")
    return ax
