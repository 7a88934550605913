"""Figures of how well methods predict."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from classics.assessment.comparison import Comparison
from classics.assessment.curves import precision_recall_curve, roc_curve
from classics.core.metrics import confusion_table
from classics.numerics.arrays import Data, ratio
from classics.plots.style import GREY, axes, colour, legend, plain


def plot_roc(truth: Data, scores: Data, positive: Any = None, ax: Axes | None = None) -> Axes:
    """The ROC curve of some scores, or of each in a mapping from names to scores."""
    curves = {name: roc_curve(truth, each, positive) for name, each in _by_name(scores).items()}
    ax = axes(ax, "false positive rate (1 − specificity)", "sensitivity", size=(5, 4.8))
    ax.plot([0, 1], [0, 1], ":", color=GREY)
    _draw_curves(ax, curves, "default", "lower right")
    return ax


def plot_precision_recall(
    truth: Data, scores: Data, positive: Any = None, ax: Axes | None = None
) -> Axes:
    """As `plot_roc`, for precision against recall. The dotted line is the prevalence."""
    curves = {}
    for name, each in _by_name(scores).items():
        curve = precision_recall_curve(truth, each, positive)
        recall, precision = (
            np.append(0, curve.recall),
            np.append(curve.precision[0], curve.precision),
        )
        curves[name] = curve._replace(recall=recall, precision=precision)
    ax = axes(ax, "recall (sensitivity)", "precision (positive predictive value)", size=(5, 4.8))
    ax.axhline(precision[-1], ls=":", color=GREY)
    _draw_curves(ax, curves, "steps-pre", "lower left")
    return ax


def plot_confusion(truth: Data, prediction: Data, ax: Axes | None = None) -> Axes:
    """The confusion table, shaded by each cell's share of its true class."""
    counts, classes = confusion_table(truth, prediction)
    shares = ratio(counts, counts.sum(axis=1, keepdims=True))
    side = 3.2 + 0.35 * len(classes)
    ax = axes(ax, "predicted class", "true class", size=(side, side))
    ax.imshow(shares, cmap="Blues", vmin=0, vmax=1)
    for (i, j), count in np.ndenumerate(counts):
        if count or len(classes) <= 10:
            ink = "white" if shares[i, j] > 0.6 else "black"
            ax.text(j, i, str(count), ha="center", va="center", color=ink)
    names = [plain(label, 20) for label in classes]
    slant: dict[str, Any] = {"rotation": 45, "ha": "right"} if len("".join(names)) > 28 else {}
    ax.set_xticks(range(len(names)), names, **slant)
    ax.set_yticks(range(len(names)), names)
    return ax


def plot_errors(errors: Mapping[str, Data], ax: Axes | None = None) -> Axes:
    """Box plots of each method's errors, as `compare` gives them, with the best mean on top."""
    if not errors:
        raise ValueError("No method has errors to draw.")
    names = sorted(errors, key=lambda name: -np.mean(errors[name]))
    what = errors.metric.replace("_", " ") if isinstance(errors, Comparison) else "error"
    ax = axes(ax, f"test {what} on a split (◆ mean)", size=(6.5, 1.2 + 0.4 * len(names)))
    ax.boxplot(
        [errors[name] for name in names],
        tick_labels=[plain(name) for name in names],
        orientation="horizontal",
        widths=0.6,
        patch_artist=True,
        showmeans=True,
        boxprops={"facecolor": colour(5) + "66", "edgecolor": colour(0)},
        medianprops={"color": colour(0), "linewidth": 2},
        whiskerprops={"color": colour(0)},
        capprops={"color": colour(0)},
        flierprops={"marker": ".", "markeredgecolor": GREY},
        meanprops={"marker": "D", "markerfacecolor": colour(3), "markeredgecolor": "white"},
    )
    ax.set_ylabel("method")
    ax.grid(axis="x", alpha=0.3)
    return ax


def _by_name(scores: Data) -> Mapping[str, Data]:
    return scores if isinstance(scores, Mapping) else {"": scores}


def _draw_curves(ax: Axes, curves: dict[str, Any], joined: str, corner: str) -> None:
    lines = [
        ax.plot(*curve[:2], color=colour(i), lw=2, drawstyle=joined)[0]
        for i, curve in enumerate(curves.values())
    ]
    names = [
        f"{name} (area {c.area:.3f})" if name else f"area {c.area:.3f}"
        for name, c in curves.items()
    ]
    legend(ax, lines, names, loc=corner)
    ax.set(xlim=(-0.02, 1.02), ylim=(-0.02, 1.02), aspect=1)


def plot_tuning(tuned: Any, ax: Axes | None = None) -> Axes:
    """The metric ± 1 se against the first argument of the grid, a line for each of the rest."""
    results = tuned.results_
    lines: dict[str, list[tuple[int, int]]] = {}
    first = next(iter(results.settings[0]), "setting")
    values = list(dict.fromkeys(_text(setting.get(first)) for setting in results.settings))
    for i, setting in enumerate(results.settings):
        rest = ", ".join(f"{name} {_text(v)}" for name, v in setting.items() if name != first)
        lines.setdefault(rest, []).append((values.index(_text(setting.get(first))), i))
    ax = axes(ax, plain(first), f"cross-validated {plain(results.metric)}")
    mean, se, keys = results.mean[results.metric], results.se[results.metric], []
    for k, points in enumerate(lines.values()):
        place, i = np.transpose(points)
        x = place + 0.2 * ((k + 0.5) / len(lines) - 0.5)
        keys.append(ax.errorbar(x, mean[i], se[i], fmt="o-", color=colour(k), elinewidth=0.7)[0])
        chosen = [results.settings[each] is tuned.best_params_ for each in i]
        ax.plot(x[chosen], mean[i][chosen], "o", ms=14, mfc="none", color="black")
    ax.set_xticks(range(len(values)), [plain(value, 14) for value in values])
    if any(lines):
        legend(ax, keys, lines)
    return ax


def _text(value: Any) -> str:
    return f"{value:.4g}" if isinstance(value, float) else str(value)
