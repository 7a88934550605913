"""Boosting widens its margins after the training error is 0.

The question. What is left to learn, once every learning case is classified correctly?

The experiment. The class is whether a point lies outside a sphere in ten dimensions. Trees of
depth 3 are boosted, and full trees are bagged by each of the three perturbations.

What to notice. The training error stays under its bound and reaches 0, yet further rounds do not
overfit: the smallest margins are still growing. Bagging only averages away variance, and
levels off. The parametric kind gains most, since Gaussians describe these classes well.

What to change. Flip a tenth of the labels, and boosting spends its rounds on them.
"""

from typing import Any

import numpy as np
from matplotlib.figure import Figure

import classics as c
from classics import plots
from classics.cli.lessons import Results, run_script

SIZE = (15, 5.8)


def compute(seed: int = 0, n: int = 1000, rounds: int = 400) -> Results:
    X, new = np.split(np.random.default_rng(seed).normal(size=(n + 3000, 10)), [n])
    y, truth = ((points**2).sum(axis=1) > 9.34 for points in (X, new))  # half lie outside
    boosted = c.AdaBoost(c.ClassificationTree(max_depth=3), rounds, random_state=seed).fit(X, y)
    table: dict[str, Any] = {
        "round": np.arange(1, len(boosted.weights_) + 1),
        "bound": boosted.error_bounds_,
        "training": np.array([c.error_rate(y, said) for said in boosted.staged_predict(X)]),
        "test": np.array([c.error_rate(truth, said) for said in boosted.staged_predict(new)]),
    }
    stages = list(boosted.staged_predict_proba(X))
    shown = sorted({min(5, len(stages)), table["training"].argmin() + 1, len(stages)})
    margins = {b: np.sort((2 * stages[b - 1][:, 1] - 1) * (2 * y - 1)) for b in shown}
    bagged = {
        how: 1 - c.Bagging(None, 100, how, random_state=seed).fit(X, y).score(new, truth)
        for how in ("bootstrap", "parametric", "convex")
    }
    return {"table": table, "margins": margins, "bagged": bagged}


def draw(results: Results, figure: Figure) -> None:
    (left, right), table = figure.subplots(1, 2), results["table"]
    left.semilogx(table["round"], table["test"], label="boosting, test")
    left.plot(table["round"], table["training"], label="boosting, training")
    left.plot(table["round"], table["bound"], "k--", lw=1, label="bound on training error")
    for i, (how, error) in enumerate(results["bagged"].items()):
        left.axhline(error, color=f"C{i + 2}", ls=":", label=f"100 bagged trees, {how}")
    left.set(xlabel="round", ylabel="error", ylim=(-0.01, 0.55))
    left.legend(loc="upper right")
    for rounds, margins in results["margins"].items():
        right.ecdf(margins, label=f"after {rounds} rounds")
    right.axvline(0, color=plots.GREY, ls=":")
    right.set(xlabel="margin of a learning case", ylabel="share with at most that margin")
    right.legend()


def finding(results: Results) -> str:
    table = results["table"]
    first = table["training"].argmin()
    bagged = ", ".join(f"{error:.3f} ({how})" for how, error in results["bagged"].items())
    return (
        f"The training error reaches {table['training'][first]:g} in round {first + 1}, when the "
        f"test error is {table['test'][first]:.3f}. By round {table['round'][-1]} that is "
        f"{table['test'][-1]:.3f}, and the least margin has gone from "
        f"{results['margins'][first + 1][0]:.3f} to "
        f"{results['margins'][table['round'][-1]][0]:.3f}. Bagging has {bagged}."
    )


if __name__ == "__main__":
    run_script(globals())
