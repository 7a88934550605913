"""The stage of a mouse embryo, from four genes.

The question. Can a cell's day of development be read from a few genes, and does a tuned
neural network do better than a discriminant?

The experiment. LDA and QDA are fitted to 66 wild-type cells. A network is tuned over its size and
decay by repeated cross-validation, and that whole search is cross-validated in turn. These data
lack Sox7 and have another Gata4 probe than the published example, so Sox2 stands in and the
numbers differ from the published ones.

What to notice. The plane shows the fitted LDA itself. QDA's boundaries curve; each slice holds
the other genes at their medians. The best score in the tuning table was picked for being best.
The nested one was not, though on so few cells both are noisy.

What to change. Add Fgf4 and Gata6 to GENES. Try other seeds, and watch the winner change.
"""

from matplotlib.figure import Figure

import classics as c
from classics import plots
from classics.cli.lessons import Results, run_script

SIZE = (16, 9)
GENES = ["Fn1", "Timd2", "Gata4", "Sox2"]
LEAST = {"repeats": 1}


def compute(seed: int = 0, folds: int = 5, repeats: int = 2) -> Results:
    data = c.fetch_embryo(download=False).subset(features=GENES)
    X, y = data.X, data.y
    grid = {"size": [2, 4, 8], "decay": [1.0, 0.1, 0.01]}
    tuned = c.Tuned(c.NeuralNetwork(max_iter=100), grid, folds, repeats, random_state=seed).fit(
        X, y
    )
    models = {"LDA": c.LDA(), "QDA": c.QDA(), "network, nested": tuned, "majority": c.Majority()}
    errors = {
        name: c.cross_validate(m, X, y, folds, random_state=seed).error
        for name, m in models.items()
    }
    errors["network, best of the table"] = 1 - tuned.results_.mean["accuracy"].max()
    table = {"model": list(errors), "error": list(errors.values())}
    return {
        "table": table,
        "data": data,
        "tuned": tuned,
        "lda": c.LDA().fit(X, y),
        "qda": c.QDA().fit(X, y),
    }


def draw(results: Results, figure: Figure) -> None:
    X, y = results["data"].X, results["data"].y
    left, right = figure.subfigures(1, 2, squeeze=False, width_ratios=[4, 5])[0]
    plots.plot_pairs(X, y, ax=left.subplots(4, 4))[0, 0].get_legend().remove()
    plane, tuning, *slices = right.subplots(2, 2).ravel()
    plots.plot_discriminant_plane(results["lda"], X, y, plane).set(title="LDA", aspect="auto")
    plots.plot_tuning(results["tuned"], tuning).set_title("Tuning the network")
    for ax, pair in zip(slices, (GENES[:2], GENES[2:]), strict=True):
        plots.plot_regions(results["qda"], X, y, pair, ax).set_title("A slice of QDA")
        ax.get_legend().remove()


def finding(results: Results) -> str:
    lda, qda, nested, majority, best = results["table"]["error"]
    return (
        f"The cross-validated error is {lda:.2f} for LDA and {qda:.2f} for QDA, against "
        f"{majority:.2f} for the majority class. The best network in the table has {best:.2f}, "
        f"and the search as a whole {nested:.2f}. One of the four genes differs from the "
        "published example."
    )


if __name__ == "__main__":
    run_script(globals())
