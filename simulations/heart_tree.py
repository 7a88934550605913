"""Growing, pruning and reading a tree.

The question. Which few questions best tell whether a patient's coronary arteries are narrowed?

The experiment. A full tree is grown on 303 patients, with categories and missing values as they
are, and pruned by the 1-SE rule. The pruning is then cross-validated as a whole. These are the
Cleveland data, not the heart-attack patients of the original example of CART.

What to notice. The full tree is perfect on its own cases, and worse on new ones than a tree of
a few leaves. A feature can be important without appearing in the tree, as a surrogate.

What to change. Give the tree loss=[[0, 1], [5, 0]]. Call explain on row 87, which lacks thal.
"""

from matplotlib.figure import Figure

import classics as c
from classics import plots
from classics.cli.lessons import Results, run_script

SIZE = (16, 8.5)


def compute(seed: int = 0, folds: int = 10) -> Results:
    data = c.load_heart()
    tree = c.ClassificationTree(prune="1se", folds=folds, random_state=seed).fit(data.X, data.y)
    errors = [
        c.cross_validate(m, data.X, data.y, folds, random_state=seed).error
        for m in (c.ClassificationTree(), tree)
    ]
    return {"table": vars(tree.pruning_path_), "tree": tree, "errors": errors}


def draw(results: Results, figure: Figure) -> None:
    axes = figure.subplot_mosaic("aab;aac")
    plots.plot_tree(results["tree"], axes["a"]).set_title("The tree of the 1-SE rule")
    plots.plot_pruning(results["tree"], axes["b"]).set_title("Pruning")
    plots.plot_importance(results["tree"], axes["c"], most=8).set_title("Importance")


def finding(results: Results) -> str:
    (full, pruned), table, tree = results["errors"], results["table"], results["tree"]
    return (
        f"The full tree needs {table['n_leaves'][-1]} leaves for a training error of "
        f"{table['risk'][-1]:.2f}, and its cross-validated error is {full:.2f}. The pruned tree "
        f"has {tree.n_leaves_} leaves; with the pruning repeated in every fold, its error is "
        f"{pruned:.2f}."
    )


if __name__ == "__main__":
    run_script(globals())
