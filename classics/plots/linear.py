"""Regularisation paths and their cross-validation."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection

from classics.core.checks import check_choice, find_class
from classics.numerics.arrays import nonzero_by_size
from classics.plots.style import GREY, axes, colour, legend, plain, plot_cross_validation

MOST_LINES = 500


def plot_path(
    path: Any, against: str = "lambda", of_class: Any = None, named: int = 6, ax: Axes | None = None
) -> Axes:
    """Standardised coefficients against "lambda" or their L1 "norm", with the leading ones named.

    It takes a path or a cross-validated model. With more than two classes it draws those of
    `of_class`, by default the first. Of very many features it draws the 500 largest.
    """
    path = getattr(path, "path_", path)
    coef, what = path.coef * path.sds, "coefficient × sd"
    if coef.ndim == 3:
        k = 0 if of_class is None else find_class(of_class, path.classes, "of_class")
        coef, what = coef[:, k], f"{what}, class {plain(path.classes[k])}"
    by_norm = check_choice(against, "against", ("lambda", "norm")) == "norm"
    x = np.abs(coef).sum(axis=1) if by_norm else path.lambdas
    ax = axes(ax, "L1 norm of the coefficients" if by_norm else "λ", what)
    drawn = nonzero_by_size(np.abs(coef).sum(axis=0))[:MOST_LINES]
    others = [np.column_stack([x, coef[:, j]]) for j in drawn[named:]]
    ax.add_collection(LineCollection(others, colors=GREY, linewidths=0.6, alpha=0.5))
    lines = [ax.plot(x, coef[:, j], color=colour(i), lw=2)[0] for i, j in enumerate(drawn[:named])]
    ax.axhline(0, color="black", lw=0.5)
    if not by_norm:
        ax.set_xscale("log")
    if lines:
        names, (low, high) = path.feature_names[drawn[:named]], ax.get_ylim()
        columns = 3 if max(map(len, names)) <= 10 else 1
        ax.set_ylim(low, high + 0.08 * (high - low) * -(-len(names) // columns))  # for the legend
        legend(ax, lines, names, ncols=columns, loc="upper right")
    return ax


def plot_cv(model: Any, ax: Axes | None = None) -> Axes:
    """The cross-validated measure against λ, with both choices, and the features used on top."""
    ax = axes(ax, "λ", "AUC" if model.measure == "auc" else model.measure)
    plot_cross_validation(ax, model.lambdas_, model.cv_mean_, model.cv_se_, model.measure == "auc")
    ax.set_xscale("log")
    marked = np.unique(np.linspace(0, len(model.lambdas_) - 1, 7).astype(int))
    top = ax.secondary_xaxis("top", xlabel="features used")
    top.xaxis.label.set(fontsize="small", color=GREY)
    top.set_xticks(model.lambdas_[marked], model.path_.n_nonzero[marked].astype(str))
    top.minorticks_off()
    return ax
