"""The look that all figures share."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
lazy from matplotlib import pyplot

from classics.core.choice import choose
from classics.numerics.arrays import Array

# Okabe and Ito's colours, which stay distinct under the common kinds of colour blindness.
PALETTE = ("#0072B2", "#E69F00", "#009E73", "#D55E00", "#CC79A7", "#56B4E9", "#000000", "#BBA800")
MARKERS = ("o", "s", "^", "D", "v", "P", "X")
GREY = "#777777"


SLIDE: dict[Any, Any] = {  # matplotlib's settings for a figure that is read from afar
    "font.size": 13,
    "axes.titlesize": 14,
    "figure.titlesize": 17,
    "legend.fontsize": 11,
    "lines.linewidth": 2,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.prop_cycle": f"cycler(color={PALETTE})",
}


def colour(k: int) -> str:
    """The colour of class or curve k."""
    return PALETTE[k % len(PALETTE)]


def marker(k: int) -> str:
    """The marker of class k. With the colour, it tells 56 classes apart."""
    return MARKERS[k % len(MARKERS)]


def plain(text: Any, longest: int = 40) -> str:
    """A user's text as text: never read as a formula, and cut in the middle if it is long."""
    text = str(text)
    if len(text) > longest:
        text = f"{text[: longest // 3]}…{text[-(2 * longest // 3) :]}"
    return text.replace("$", r"\$")


def axes(
    ax: Axes | None, x: str = "", y: str = "", *, size: tuple[float, float] = (6, 4.5)
) -> Axes:
    """The given axes or new ones, with their labels."""
    if ax is None:
        ax = grid_of_axes(None, 1, 1, size)[0, 0]
    ax.spines[["top", "right"]].set_visible(False)
    ax.set(xlabel=x, ylabel=y)
    return ax


def grid_of_axes(given: Any, rows: int, columns: int, size: tuple[float, float]) -> Any:
    """A rows × columns array of axes: those given, or a new figure's."""
    if given is not None:
        return np.reshape(given, (rows, columns))
    return pyplot.subplots(rows, columns, figsize=size, layout="constrained", squeeze=False)[1]


def legend(owner: Any, handles: Sequence[Artist], names: Any, **options: Any) -> None:
    """A legend, on axes or a figure, that shows every name as written."""
    owner.legend(handles, [plain(name) for name in names], fontsize="small", **options)


def class_legend(ax: Axes, classes: Any, above_figure: bool = False) -> None:
    """The colour and marker of each class."""
    keys = [Line2D([], [], color=colour(k), marker=marker(k), ls="") for k in range(len(classes))]
    if above_figure:
        legend(ax.figure, keys, classes, ncols=6, loc="outside upper center", frameon=False)
    else:
        legend(ax, keys, classes, ncols=1 + len(classes) // 9)


def plot_cross_validation(
    ax: Axes, x: Array, errors: Array, standard_errors: Array, is_merit: bool = False
) -> None:
    """Errors ± 1 se of models listed from the simplest up, with the choice of each rule."""
    style: dict[str, Any] = {"fmt": ".-", "color": colour(0), "ecolor": colour(5), "elinewidth": 1}
    ax.errorbar(x, errors, standard_errors, label="cross-validation ± se", **style)
    for rule, name, dashes in (("min", "best", ":"), ("1se", "1-SE rule", "--")):
        chosen = choose(-errors if is_merit else errors, standard_errors, rule)
        ax.axvline(x[chosen], color=GREY, ls=dashes, label=name)
    ax.legend(fontsize="small")
