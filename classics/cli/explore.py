"""`classics explore`: a slider for a method's complexity, with its regions and errors."""

import argparse
import warnings
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
lazy from matplotlib import pyplot
lazy from matplotlib.widgets import RadioButtons, Slider

import classics as c
from classics.cli import datasets
from classics.cli.terminal import at_least, window
from classics.core.table import Table, find_columns
from classics.numerics.arrays import Array


class Ladder(NamedTuple):
    """Models from the simplest up, and the value of what changes between them."""

    what: str
    values: list[Any]
    models: list[Any]


def neighbours(X: Table, y: Array) -> Ladder:
    """From half of the cases down to one."""
    values = np.unique(np.geomspace(1, len(y) // 2, 14).astype(int))[::-1].tolist()
    return Ladder("k", values, [c.Pipeline([c.Standardize(), c.KNN(k)]) for k in values])


def trees(X: Table, y: Array) -> Ladder:
    """The sequence of pruned trees."""
    path = c.ClassificationTree().fit(X, y).pruning_path_
    alphas = np.append(1.0, np.sqrt(path.alpha[1:] * path.alpha[:-1])).tolist()
    return Ladder("leaves", path.n_leaves.tolist(), [c.ClassificationTree(prune=a) for a in alphas])


class Powers(c.Standardize):
    """All the products of two standardised features up to degree 5, so that a boundary can bend."""

    def _transform(self, X: Table) -> Table:
        u, v = np.asarray(super()._transform(X)).T
        return Table(
            np.column_stack([u**i * v ** (d - i) for d in range(1, 6) for i in range(d + 1)])
        )


def ridge(X: Table, y: Array) -> Ladder:
    """Logistic regression on polynomials, with a falling penalty."""
    values = [10.0**power for power in range(1, -9, -1)]
    return Ladder(
        "λ", values, [c.Pipeline([Powers(), c.LogisticRegression(lam, 0)]) for lam in values]
    )


def boosting(X: Table, y: Array) -> Ladder:
    """More and more stumps."""
    values = [1, 2, 3, 5, 8, 13, 20, 35, 60, 100]
    return Ladder("rounds", values, [c.AdaBoost(None, rounds, random_state=0) for rounds in values])


LADDERS: dict[str, Callable[[Table, Array], Ladder]] = {
    "knn": neighbours,
    "tree": trees,
    "ridge": ridge,
    "boosting": boosting,
}


class Explorer:
    """The window. Choosing a method fits its whole ladder, so the slider has only to draw."""

    def __init__(self, figure: Any, X: Table, y: Array, method: str, seed: int) -> None:
        self.figure, self.X, self.y, self.seed = figure, X, y, seed
        figure.set_layout_engine("none")
        self.plane = figure.add_axes((0.07, 0.1, 0.48, 0.82))
        self.curves = figure.add_axes((0.63, 0.42, 0.34, 0.5))
        self.slider = Slider(
            figure.add_axes((0.63, 0.25, 0.34, 0.05)), "", 0, 1, valstep=1, initcolor="none"
        )
        self.slider.valtext.set_visible(False)
        buttons = figure.add_axes((0.63, 0.03, 0.2, 0.2), frame_on=False)
        self.buttons = RadioButtons(buttons, list(LADDERS), list(LADDERS).index(method))
        self.slider.on_changed(self.show)
        self.buttons.on_clicked(self.choose)
        self.choose(method)

    def choose(self, method: str | None) -> None:
        """Fit and cross-validate every step, and start at the best."""
        X, y = self.X, self.y
        self.ladder = what, values, models = LADDERS[str(method)](X, y)
        with warnings.catch_warnings(action="ignore", category=c.FitWarning):
            self.training = [1 - model.fit(X, y).score(X, y) for model in models]
            self.held_out = [
                c.cross_validate(m, X, y, 5, random_state=self.seed).error for m in models
            ]
        ax = self.curves
        ax.clear()
        ax.plot(self.held_out, "o-", color=c.plots.PALETTE[0], label="5-fold cross-validation")
        ax.plot(self.training, "o-", color=c.plots.PALETTE[1], label="training")
        every = -(-len(values) // 7)
        ax.set_xticks(range(0, len(values), every), [f"{value:g}" for value in values[::every]])
        last = max(len(values) - 1, 1)
        ax.set(
            xlabel=f"{what} (more flexible →)",
            ylabel="error",
            ylim=(0, None),
            xlim=(-0.3, last + 0.3),
        )
        ax.legend()
        self.cursor = ax.axvline(0, color=c.plots.GREY, ls="--")
        self.slider.valmax = len(values) - 1
        self.slider.ax.set_xlim(ax.get_xlim())
        self.slider.set_val(int(np.argmin(self.held_out)))

    def show(self, position: float) -> None:
        """Draw one step."""
        step, (what, values, models) = int(position), self.ladder
        self.plane.clear()
        c.plots.plot_regions(models[step], self.X, self.y, ax=self.plane, resolution=130)
        errors = (
            f"training error {self.training[step]:.3f}, cross-validated {self.held_out[step]:.3f}"
        )
        self.plane.set_title(f"{what} = {values[step]:g}:  {errors}")
        self.cursor.set_xdata([step])
        self.figure.canvas.draw_idle()


def two_features(name: str | None, features: list[str] | None, seed: int) -> tuple[Table, Array]:
    """Two noisy crescents; or of a dataset, the named features or the two best numeric ones."""
    if name is None:
        if features:
            raise ValueError("--features needs a dataset, as in: classics explore diabetes")
        rng, y = np.random.default_rng(seed), np.arange(200) % 2
        angle, side = rng.uniform(0, np.pi, 200), 1 - 2 * y
        arcs = np.column_stack([np.cos(angle) - 0.5, np.sin(angle) - 0.25]) * side[:, None]
        return Table(arcs + rng.normal(0, 0.33, arcs.shape), ["x1", "x2"]), np.array(["A", "B"])[y]
    data = datasets.load(name)
    usable = np.setdiff1d(np.flatnonzero(~np.isnan(data.X).any(axis=0)), list(data.X.levels))
    if features:
        columns = np.array(find_columns(features, data.X.labels))
        if not np.isin(columns, usable).all():
            raise ValueError("Both features must be numbers, with none missing.")
    else:
        columns = usable[c.SelectFeatures(2).fit(data.X[:, usable], data.y).selected_]
        print("These two features were chosen by their labels, so the errors are optimistic.")
    return Table(data.X[:, columns], data.X.labels[columns]), data.y


def register(commands: Any) -> None:
    """Add the command and its options."""
    parser = commands.add_parser("explore", help="watch a method overfit, in a window")
    add = parser.add_argument
    add("data", nargs="?", help="a dataset that `classics data` lists (simulated crescents)")
    add("--features", nargs=2, metavar="NAME", help="two of its features")
    add("--method", choices=LADDERS, default="knn", help="the method to start with")
    add("--seed", type=at_least(0), default=0, metavar="N")
    parser.set_defaults(run=run)


def run(options: argparse.Namespace) -> None:
    """Open the window, and wait until it is closed."""
    figure = window((12, 6))
    figure.canvas.manager.set_window_title("classics explore")
    X, y = two_features(options.data, options.features, options.seed)
    figure.explorer = Explorer(figure, X, y, options.method, options.seed)  # keeps it alive
    pyplot.show()
