"""In many dimensions everything is equally far away.

The question. How much do distances between random points vary, and what follows for kNN?

The experiment. Pairs of points are drawn in the unit cube. A squared distance is a sum of p
terms with mean 1/6 and variance 7/180, so the distance's coefficient of variation tends to
√(0.35 / p). Then kNN predicts a class that the first feature alone decides.

What to notice. The spread of the distances vanishes beside their size. The one useful feature
is drowned and kNN sinks to guessing, unless the features are selected first.

What to change. Use metric="manhattan". Let the class depend on the sum of all the features.
"""

from typing import Any

import numpy as np
from matplotlib.figure import Figure

import classics as c
from classics import plots
from classics.cli.lessons import Results, run_script


def compute(seed: int = 0, points: int = 500, features: int = 10_000) -> Results:
    first, second = np.random.default_rng(seed).random((2, points, features))
    y, truth = first[:, 0] > 0.5, second[:, 0] > 0.5
    dimensions = np.unique(np.geomspace(1, features, 17).round().astype(int))
    distances = [np.linalg.norm(first[:, :p] - second[:, :p], axis=1) for p in dimensions]

    def errors(model: Any) -> Any:
        return np.array(
            [1 - model.fit(first[:, :p], y).score(second[:, :p], truth) for p in dimensions]
        )

    table = {
        "p": dimensions,
        "variation": np.array([each.std() / each.mean() for each in distances]),
        "limit": np.sqrt(0.35 / dimensions),
        "knn": errors(c.KNN(5)),
        "knn_after_selection": errors(c.Pipeline([c.SelectFeatures(2), c.KNN(5)])),
    }
    return {"table": table}


def draw(results: Results, figure: Figure) -> None:
    (left, right), table = figure.subplots(1, 2), results["table"]
    left.loglog(table["p"], table["variation"], "o", label="simulated")
    left.plot(table["p"], table["limit"], "k--", lw=1, label="√(0.35 / p)")
    left.set(xlabel="dimension p", ylabel="SD of the distances ÷ their mean")
    right.semilogx(table["p"], table["knn"], "o-", label="5-NN")
    right.plot(table["p"], table["knn_after_selection"], "s-", label="5-NN on the 2 best features")
    right.axhline(0.5, color=plots.GREY, ls=":", label="guessing")
    right.set(xlabel="dimension p", ylabel="test error")
    left.legend()
    right.legend(loc="center right")


def finding(results: Results) -> str:
    table = results["table"]
    return (
        f"The coefficient of variation falls from {table['variation'][0]:.2f} to "
        f"{table['variation'][-1]:.4f} at p = {table['p'][-1]:,}, where the limit is "
        f"{table['limit'][-1]:.4f}. kNN's error rises from {table['knn'][0]:.2f} to "
        f"{table['knn'][-1]:.2f}; after selection it is {table['knn_after_selection'][-1]:.2f}."
    )


if __name__ == "__main__":
    run_script(globals())
