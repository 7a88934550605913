"""A forest checks its own learning set.

The question. Beside predictions, what can a forest say about the genes and the samples?

The experiment. The labels of a few leukemia samples are swapped on purpose, and a forest is grown
on all 3,571 genes. Nothing is selected beforehand, so its out-of-bag figures are honest.

What to notice. The trees that never saw a swapped sample vote for its real class, so its margin
is negative. On the map it lies away from the class of its label, in which it is an outlier.
Many genes share the importance, since they carry the same information.

What to change. Raise --swapped until the margins miss some.
"""

import numpy as np
from matplotlib.figure import Figure

import classics as c
from classics import plots
from classics.cli.lessons import Results, run_script

SIZE = (17, 9)
LEAST = {"swapped": 0}


def compute(seed: int = 0, trees: int = 1000, swapped: int = 4) -> Results:
    data, rng = c.load_leukemia(classes=2), np.random.default_rng(seed)
    is_swapped = rng.permutation(len(data.y)) < swapped
    y = np.where((data.y == "AML") != is_swapped, "AML", "ALL")
    forest = c.RandomForest(trees, random_state=rng).fit(data.X, y)
    table = {
        "sample": np.array(data.sample_names),
        "label": y,
        "swapped": is_swapped,
        "margin": forest.margins_,
        "outlier_score": forest.outlier_scores(),
    }
    return {
        "table": table,
        "forest": forest,
        "importance": forest.permutation_importance(),
        "map": forest.proximity_map(),
    }


def draw(results: Results, figure: Figure) -> None:
    axes, forest, table = figure.subplots(2, 3).ravel(), results["forest"], results["table"]
    plots.plot_oob_error(forest, axes[0]).set_title("Out-of-bag error")
    plots.plot_importance(results["importance"], axes[1], most=10).set(
        title="Importance", xlabel="fall in accuracy"
    )
    plots.plot_votes(forest, axes[2]).set(title="Votes", xlabel="cases, by label")
    plots.plot_margins(forest, axes[3]).set_title("Margins (rings: swapped)")
    plots.plot_proximities(forest, axes[4]).set_title("Proximities")
    plots.plot_outliers(forest, axes[5]).set_title("Outliers")
    rows = np.flatnonzero(table["swapped"])
    rings = [
        (rows, table["margin"][rows]),
        results["map"][rows].T,
        (rows, table["outlier_score"][rows]),
    ]
    for ax, (x, y) in zip(axes[3:], rings, strict=True):
        ax.plot(x, y, "ko", ms=12, mfc="none")


def finding(results: Results) -> str:
    table, forest = results["table"], results["forest"]
    flagged, swapped = table["margin"] < 0, table["swapped"]
    others = ", ".join(table["sample"][flagged & ~swapped]) or "none"
    return (
        f"Negative margins expose {np.sum(flagged & swapped)} of the {swapped.sum()} swapped "
        f"labels. Other samples flagged: {others}. The out-of-bag error, swaps included, is "
        f"{forest.oob_error_:.3f}."
    )


if __name__ == "__main__":
    run_script(globals())
