"""Features that carry nothing do harm.

The question. If a rule is free to ignore useless features, why not give it everything?

The experiment. Two Gaussian classes differ by one standard deviation in each of the first 6
features, and not at all in the others. Each rule gets the first p. LDA is judged by
leave-one-out. Since the classes are known, a linear rule's true error has a formula too.

What to notice. The Bayes error stops falling at p = 6. LDA's rises from there, since it
estimates every covariance from a few cases. DLDA and a ridge penalty estimate less, and
so recover most of the loss. LDA is at its worst near p = n − 2. Beyond that its pseudo-inverse
drops directions, which acts as a crude penalty.

What to change. Raise --n. Set INFORMATIVE to 20, so that no feature is useless.
"""

from typing import Any

import numpy as np
from matplotlib.figure import Figure

import classics as c
from classics import plots
from classics.cli.lessons import Results, run_script

INFORMATIVE = 6


def true_error(weights: Any, intercept: float) -> float:
    """Of the rule that says class 1 where weights · x + intercept > 0."""
    at_means = intercept + np.array([0, weights[:INFORMATIVE].sum()])
    return float(c.normal_cdf(at_means * [1, -1] / np.linalg.norm(weights)).mean())


def compute(seed: int = 0, n: int = 20, features: int = 20, replicates: int = 100) -> Results:
    rng = np.random.default_rng(seed)
    y = np.arange(n) < rng.binomial(n, 0.5, (replicates, 1)).clip(2, n - 2)
    X = rng.normal(size=(replicates, n, features))
    X[..., :INFORMATIVE] += y[..., None]
    p = np.arange(2, features + 1)
    errors = np.array([c.lda_errors(X[..., :each], y) for each in p])  # (p, 2, replicates)

    simpler = np.empty((len(p), 2, replicates))
    for r in range(replicates):
        slopes, _ = (dlda := c.DLDA().fit(X[r], y[r])).boundary(True, False)
        for i, each in enumerate(p):
            # DLDA weighs each feature by itself, so one fit serves every p.
            middle, odds = dlda.means_.mean(axis=0)[:each], dlda.priors_[1] / dlda.priors_[0]
            simpler[i, 0, r] = true_error(slopes[:each], np.log(odds) - slopes[:each] @ middle)
            ridge = c.LogisticRegression(0.1, l1_ratio=0).fit(X[r, :, :each], y[r])
            simpler[i, 1, r] = true_error(ridge.coef_[0], ridge.intercept_[0])

    separation = np.minimum(p, INFORMATIVE)  # the squared distance between the class means
    left = np.maximum(1 - p / (n - 2), 0)  # what estimating the covariance leaves of it
    table = {
        "p": p,
        "lda_training": errors[:, 0].mean(axis=1),
        "lda_leave_one_out": errors[:, 1].mean(axis=1),
        "lda_in_theory": np.where(
            left > 0,
            c.normal_cdf(-separation / 2 * np.sqrt(left / (separation + 4 * p / n))),
            np.nan,
        ),
        "dlda": simpler[:, 0].mean(axis=1),
        "ridge": simpler[:, 1].mean(axis=1),
        "bayes": c.normal_cdf(-np.sqrt(separation) / 2),
    }
    return {"table": table, "held_out": errors[:, 1], "simpler": simpler}


def draw(results: Results, figure: Figure) -> None:
    ax, table = figure.subplots(), results["table"]
    ax.plot(table["p"], table["lda_leave_one_out"], "o-", label="LDA, leave-one-out")
    ax.plot(table["p"], table["lda_training"], "o-", label="LDA, training")
    ax.plot(table["p"], table["dlda"], "s-", label="DLDA, true error")
    ax.plot(table["p"], table["ridge"], "^-", label="ridge logistic, true error")
    ax.plot(table["p"], table["lda_in_theory"], "k--", lw=1, label="LDA, by large-sample theory")
    ax.plot(table["p"], table["bayes"], ":", color=plots.GREY, label="Bayes error")
    ax.set(xlabel=f"features p, of which the first {INFORMATIVE} are informative", ylabel="error")
    ax.locator_params(axis="x", integer=True)
    ax.legend(loc="upper left", ncols=2)


def finding(results: Results) -> str:
    table = results["table"]
    lda = table["lda_leave_one_out"]
    return (
        f"LDA's error is least, {lda.min():.2f}, with {table['p'][lda.argmin()]} features, and is "
        f"{lda[-1]:.2f} with all {table['p'][-1]}. There DLDA has {table['dlda'][-1]:.2f} and "
        f"ridge {table['ridge'][-1]:.2f}, against a Bayes error of {table['bayes'][-1]:.2f}."
    )


if __name__ == "__main__":
    run_script(globals())
