"""What a classifier does to a plane."""

from collections.abc import Callable
from itertools import combinations
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import to_rgba_array

from classics.core.features import as_table
from classics.core.table import Table
from classics.numerics.arrays import Array, Data, blocks
from classics.plots.distributions import Features, extended_range, plot_classes, two_columns
from classics.plots.style import axes, colour, plain
from classics.preprocessing.imputation import Impute


def plot_regions(
    model: Any,
    X: Data,
    y: Data,
    features: Features = (0, 1),
    ax: Axes | None = None,
    resolution: int = 250,
) -> Axes:
    """The class that any fitted classifier gives to each point of a plane, under the cases.

    The other features are held at their medians, or at their commonest category. The cases
    are drawn wherever those features put them, so they may lie in a region not their own.
    """
    table = as_table(X)
    columns = two_columns(features, table.labels)
    ax = plot_classes(table, y, columns, ax, model.classes_)
    as_cases = _plane(table, columns)

    def classify(points: Array) -> Array:
        return model.predict(as_cases(points))

    _shade(ax, table[:, columns], classify, model.classes_, resolution, table.shape[1])
    return ax


def _plane(table: Table, columns: list[int]) -> Callable[[Array], Table]:
    """Turns points of the plane of two columns into whole cases, typical in all other columns."""
    typical = Impute().fit(table).fill_

    def as_cases(points: Array) -> Table:
        cases = np.tile(typical, (len(points), 1))
        cases[:, columns] = points
        for j in table.levels.keys() & columns:
            cases[:, j] = np.clip(np.rint(cases[:, j]), 0, len(table.levels[j]) - 1)
        return Table(cases, table.names, table.levels)

    return as_cases


def plot_discriminant_plane(model: Any, X: Data, y: Data, ax: Axes | None = None) -> Axes:
    """The cases on the first two discriminants of an LDA or FisherLDA, with the model's regions.

    With more discriminants, the regions are those of the slice where the others are 0.
    """
    scores = np.asarray(model.transform(X))
    if scores.shape[1] < 2:
        raise ValueError(
            "A plane needs two discriminants, and so three classes. For one, use "
            "plot_densities(model.transform(X), y)."
        )
    plane = Table(scores[:, :2], ["LD1", "LD2"])
    ax = plot_classes(plane, y, ax=ax, classes=model.classes_)
    to_features = np.linalg.pinv(model.scaling_)[:2]

    def classify(points: Array) -> Array:
        return model.predict(model.centre_ + points @ to_features)

    _shade(ax, plane, classify, model.classes_, 250, model.n_features_in_)
    _mark_centres(ax, np.asarray(model.transform(model.means_))[:, :2])
    shares = model.proportion_of_trace_
    ax.set(xlabel=f"LD1 ({shares[0]:.0%} of trace)", ylabel=f"LD2 ({shares[1]:.0%})", aspect=1)
    return ax


def plot_ellipses(
    model: Any, features: Features = (0, 1), ax: Axes | None = None, radius: float = 1.0
) -> Axes:
    """The centre of each class of a Gaussian rule, and the contour `radius` SDs around it.

    These are contours of the class's density in the two features, not of its posterior.
    """
    columns = two_columns(features, model.feature_names_)
    ax = axes(ax, *map(plain, model.feature_names_[columns]))
    angles = np.linspace(0, 2 * np.pi, 200)
    circle = radius * np.array([np.cos(angles), np.sin(angles)])
    for k, covariance in enumerate(model.class_covariances(columns)):
        variances, directions = np.linalg.eigh(covariance)
        outline = directions * np.sqrt(np.maximum(variances, 0)) @ circle
        ax.plot(*(model.means_[k, columns, None] + outline), color=colour(k), lw=2)
    _mark_centres(ax, model.means_[:, columns])
    return ax


def plot_boundaries(
    model: Any, X: Data, features: Features = (0, 1), ax: Axes | None = None
) -> Axes:
    """The exact boundaries of an LDA or DLDA, with the other features at their medians.

    Each is drawn only where no third class beats the two that it separates.
    """
    table = model._new_table(X)
    columns = two_columns(features, table.labels)
    ax = axes(ax, *map(plain, table.labels[columns]))
    limits = np.array([extended_range(table[:, j]) for j in columns])  # (2, 2)
    corner = _plane(table, columns)(limits.T)[0]

    def in_unit_square(a: Any, b: Any) -> tuple[Array, float]:
        w, c = model.boundary(a, b)
        return w[columns] * np.ptp(limits, axis=1), c + w @ corner

    for a, b in combinations(model.classes_, 2):
        w, c = in_unit_square(a, b)
        if not w.any():
            continue
        along = np.linspace(-1.5, 1.5, 3000)[:, None] * [-w[1], w[0]] / np.hypot(*w)
        line = along - c * w / (w @ w)
        for rival in set(model.classes_) - {a, b}:
            w, c = in_unit_square(a, rival)
            line[line @ w + c < 0] = np.nan
        ax.plot(*(limits[:, 0] + line * np.ptp(limits, axis=1)).T, color="black", lw=1)
    ax.set(xlim=limits[0], ylim=limits[1])
    return ax


def _shade(ax: Axes, plane: Table, classify: Any, classes: Array, resolution: int, p: int) -> None:
    (left, right), (bottom, top) = extended_range(plane[:, 0]), extended_range(plane[:, 1])
    middles = (np.arange(resolution) + 0.5) / resolution
    x, y = np.meshgrid(left + middles * (right - left), bottom + middles * (top - bottom))
    points = np.column_stack([x.ravel(), y.ravel()])
    labels = np.concatenate([classify(points[rows]) for rows in blocks(len(points), p, 2**22)])
    tints = to_rgba_array([colour(k) for k in range(len(classes))], alpha=0.22)
    image = tints[np.searchsorted(classes, labels).reshape(x.shape)]
    ax.imshow(image, extent=(left, right, bottom, top), origin="lower", aspect="auto", zorder=0)
    ax.set(xlim=(left, right), ylim=(bottom, top))


def _mark_centres(ax: Axes, centres: Array) -> None:
    ax.plot(*centres.T, "+", color="black", markersize=13, markeredgewidth=2)


def plot_svm(
    model: Any, X: Data, y: Data, features: Features = (0, 1), ax: Axes | None = None
) -> Axes:
    """An SVM's regions on its learning set, with rings on the support vectors.

    For two classes it adds the boundary and, dashed, the margins.
    """
    table = as_table(X)
    columns = two_columns(features, table.labels)
    ax = plot_regions(model, table, y, columns, ax)
    rings = np.asarray(table)[model.support_][:, columns]
    ax.scatter(rings[:, 0], rings[:, 1], s=80, facecolors="none", edgecolors="black", lw=0.6)
    if len(model.classes_) == 2:
        grid = np.meshgrid(np.linspace(*ax.get_xlim(), 100), np.linspace(*ax.get_ylim(), 100))
        cases = _plane(table, columns)(np.reshape(grid, (2, -1)).T)
        scores = model.decision_function(cases).reshape(100, 100)
        ax.contour(
            *grid, scores, [-1, 0, 1], colors="black", linestyles=["--", "-", "--"], linewidths=1
        )
    return ax
