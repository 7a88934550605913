"""A first look at the data, class by class."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from classics.core.checks import as_vector, encode, encode_as
from classics.core.features import as_table
from classics.core.table import Table, find_columns
from classics.numerics.arrays import Array, Data
from classics.plots.style import axes, class_legend, colour, grid_of_axes, marker, plain

Features = Sequence[int | str]
MOST_POINTS = 20_000


def plot_classes(
    X: Data, y: Data, features: Features = (0, 1), ax: Axes | None = None, classes: Data = None
) -> Axes:
    """A scatter plot of two features. Beyond 20,000 cases it shows a random sample."""
    table = as_table(X)
    table = _columns(table, two_columns(features, table.labels), 2)
    classes, codes = encode_as(as_vector(y, len(table)), classes)
    ax = axes(ax, *map(plain, table.labels))
    _scatter(ax, table, codes, size=22)
    class_legend(ax, classes)
    return ax


def plot_densities(X: Data, y: Data, features: Features | None = None, ax: Any = None) -> Any:
    """Each feature's density in each class, one panel a feature. Returns the array of axes."""
    table = _columns(as_table(X), features, most=24)
    classes, codes = encode(as_vector(y, len(table)))
    p = table.shape[1]
    columns = p if ax is not None else min(p, 3)
    rows = -(-p // columns)
    panels = grid_of_axes(ax, rows, columns, (3.4 * columns, 2.6 * rows)).ravel()
    for j, panel in enumerate(panels[:p]):
        _densities(axes(panel, plain(table.labels[j]), "density"), table[:, [j]], codes)
    for spare in panels[p:]:
        spare.set_axis_off()
    class_legend(panels[0], classes, above_figure=ax is None)
    return panels[:p]


def plot_pairs(X: Data, y: Data, features: Features | None = None, ax: Any = None) -> Any:
    """Every pair of features, with their densities on the diagonal. Returns p × p axes."""
    table = _columns(as_table(X), features, most=10)
    classes, codes = encode(as_vector(y, len(table)))
    p, names = table.shape[1], [plain(name, 20) for name in table.labels]
    panels = grid_of_axes(ax, p, p, (1.8 * p + 1, 1.7 * p + 1))
    for (i, j), panel in np.ndenumerate(panels):
        axes(panel, names[j] if i == p - 1 else "", names[i] if j == 0 else "")
        if i == j:
            _densities(panel, table[:, [j]], codes)
            panel.set_yticks([])
        else:
            _scatter(panel, table[:, [j, i]], codes, size=10)
        panel.tick_params(labelbottom=i == p - 1, labelleft=j == 0, labelsize="small")
    for j in range(p):
        for panel in panels[:, j]:
            panel.set_xlim(panels[j, j].get_xlim())
    class_legend(panels[0, 0], classes, above_figure=ax is None)
    return panels


def two_columns(features: Features, names: Array) -> list[int]:
    """The positions of the two features that span a plot."""
    if isinstance(features, str) or len(features) != 2:
        raise ValueError(f"features must be two names or numbers, not {features!r}.")
    return find_columns(features, names)


def kernel_density(values: Array, grid: Array) -> Array:
    """A Gaussian kernel estimate with Silverman's bandwidth, on a histogram of the values."""
    step = grid[1] - grid[0]
    quartile_spread = np.subtract(*np.percentile(values, [75, 25])) / 1.34
    spread = min(values.std(), quartile_spread) or values.std()
    bandwidth = max(0.9 * spread * len(values) ** -0.2, step)
    counts = np.bincount(np.rint((values - grid[0]) / step).astype(int), minlength=len(grid))
    kernel = np.exp(-(((grid[:, None] - grid) / bandwidth) ** 2) / 2)
    return kernel @ counts / (len(values) * bandwidth * np.sqrt(2 * np.pi))


def extended_range(values: Array, margin: float = 0.05) -> tuple[float, float]:
    """The range of the observed values, with a margin on each side."""
    observed = values[~np.isnan(values)]
    low, high = (observed.min(), observed.max()) if len(observed) else (0.0, 0.0)
    extra = margin * (high - low) or max(abs(low) * margin, 0.5)
    return low - extra, high + extra


def _columns(table: Table, features: Features | None, most: int) -> Table:
    columns = range(table.shape[1]) if features is None else find_columns(features, table.labels)
    if len(columns) > most:
        raise ValueError(f"{len(columns)} features are too many to draw. Name {most} at most.")
    return Table(table, table.labels, table.levels)[:, list(columns)]


def _scatter(ax: Axes, table: Table, codes: Array, size: float) -> None:
    rows = np.random.default_rng(0).permutation(len(table))[:MOST_POINTS]
    points, codes = np.asarray(table)[rows], codes[rows]
    for k in np.unique(codes):
        x, y = points[codes == k].T
        ax.scatter(x, y, s=size, color=colour(k), marker=marker(k), edgecolors="white", lw=0.3)
    _name_categories(ax, table)


def _densities(ax: Axes, column: Table, codes: Array) -> None:
    values = column[:, 0]
    grid = np.linspace(*extended_range(values, 0.22), 300)
    for k in np.unique(codes[~np.isnan(values)]):
        density = kernel_density(values[(codes == k) & ~np.isnan(values)], grid)
        ax.plot(grid, density, color=colour(k))
        ax.fill_between(grid, density, color=colour(k), alpha=0.15, lw=0)
    ax.set(xlim=(grid[0], grid[-1]), ylim=(0, None))
    _name_categories(ax, column)


def _name_categories(ax: Axes, table: Table) -> None:
    for j, words in table.levels.items():
        (ax.xaxis, ax.yaxis)[j].set_ticks(range(len(words)), [plain(word, 12) for word in words])
