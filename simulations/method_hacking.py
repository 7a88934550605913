"""The best of many honest estimates is not honest.

The question. If every pipeline is properly cross-validated, may we report the best?

The experiment. On pure noise, pipelines that differ in their genes and their classifier are
each cross-validated, and the best is kept. That whole search is then judged by an outer
cross-validation, and its winner on fresh data.

What to notice. The more pipelines are tried, the better the best one looks, much as the least
of so many coin-tossing records would. Nesting and fresh data both say 1/2. Nesting covers only the
choices that were written as code: for the others there is only fresh data.

What to change. Add pipelines to GRID. Raise --n, and the luck shrinks as 1 / √n.
"""

import math

import numpy as np
from matplotlib.figure import Figure

import classics as c
from classics import plots
from classics.cli.lessons import Results, run_script

GRID = {
    "selectfeatures__k": [1, 3, 10, 50],
    "model": [c.DLDA(), c.DQDA(), c.KNN(1), c.KNN(5)],
}


def compute(seed: int = 0, n: int = 30, features: int = 50, replicates: int = 20) -> Results:
    rng, y = np.random.default_rng(seed), np.arange(n) % 2
    search = c.Tuned(
        c.Pipeline([c.SelectFeatures(), ("model", c.DLDA())]), GRID, 3, random_state=seed
    )
    best_so_far, nested, fresh = [], [], []
    for X in rng.normal(size=(replicates, n, features)):
        errors = 1 - search.fit(X, y).results_.mean["accuracy"]
        orders = rng.permuted(np.tile(errors, (50, 1)), axis=1)
        best_so_far.append(np.minimum.accumulate(orders, axis=1).mean(axis=0))
        nested.append(c.cross_validate(search, X, y, 5, random_state=rng).error)
        fresh.append(1 - search.score(rng.normal(size=(1000, features)), np.arange(1000) % 2))

    # The expected least of m independent binomial errors is Σ_k P(more than k errors)^m / n.
    tried = np.arange(1, len(errors) + 1)
    more = 1 - np.cumsum([math.comb(n, k) / 2**n for k in range(n)])
    table = {
        "pipelines": tried,
        "best_reported": np.mean(best_so_far, axis=0),
        "if_independent": (more ** tried[:, None]).sum(axis=1) / n,
    }
    estimates = {
        "best reported": np.array(best_so_far)[:, -1],
        "nested": nested,
        "fresh data": fresh,
    }
    return {"table": table, "estimates": estimates}


def draw(results: Results, figure: Figure) -> None:
    (left, right), table = figure.subplots(1, 2, sharey=True), results["table"]
    left.plot(table["pipelines"], table["best_reported"], "o-", label="the best so far")
    left.plot(
        table["pipelines"], table["if_independent"], "k--", lw=1, label="theory, if independent"
    )
    left.set(xlabel="pipelines tried", ylabel="error")
    right.boxplot(list(results["estimates"].values()), tick_labels=list(results["estimates"]))
    right.set(xlabel="the winner's error, over the datasets")
    for ax in (left, right):
        ax.axhline(0.5, color=plots.GREY, ls=":", label="the true error")
    left.legend()


def finding(results: Results) -> str:
    best, nested, fresh = (np.mean(each) for each in results["estimates"].values())
    return (
        f"On pure noise the best of {results['table']['pipelines'][-1]} pipelines reports an "
        f"error of {best:.2f}. Nested cross-validation gives {nested:.2f}, and fresh data "
        f"{fresh:.2f}."
    )


if __name__ == "__main__":
    run_script(globals())
