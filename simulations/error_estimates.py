"""Every estimate of the error has a bias and a spread.

The question. From one small dataset, how well can we know a rule's error on new cases?

The experiment. Datasets are drawn from known Gaussian classes, and LDA is fitted to each. Its
true error is measured on many new cases and compared with each estimate. The out-of-bag
estimate is compared with the true error of the bagged LDA that gave it.

What to notice. Resubstitution is far too low. The others fit to fewer cases than the final
rule has, so they lean high, the more so the more they hold out. A single test set is the
noisiest. Even the best of them often misses by several points.

What to change. Raise --features beyond --n, where the out-of-bag estimate grows pessimistic.
"""

import numpy as np
from matplotlib.figure import Figure

import classics as c
from classics import plots
from classics.cli.lessons import Results, run_script


def compute(seed: int = 0, n: int = 40, features: int = 10, replicates: int = 150) -> Results:
    rng = np.random.default_rng(seed)
    world = c.GaussianRule(np.outer([0, 2], np.eye(features)[0]), np.eye(features))
    rows = []
    for _ in range(replicates):
        y = np.arange(n) % 2
        X = world.means_[y] + rng.normal(size=(n, features))
        new, lda = world.sample(2000, rng), c.LDA("equal")
        true = 1 - lda.fit(X, y).score(*new)
        bagged = c.Bagging(lda, 25, random_state=rng).fit(X, y)
        estimates = {
            "resubstitution": c.resubstitution_error(lda, X, y),
            "test set of 1/3": c.holdout_error(lda, X, y, random_state=rng),
            "2-fold": c.cross_validate(lda, X, y, 2, random_state=rng).error,
            "10-fold": c.cross_validate(lda, X, y, 10, random_state=rng).error,
            "leave-one-out": c.cross_validate(lda, X, y, "loo").error,
        }
        misses = {name: estimate - true for name, estimate in estimates.items()}
        rows.append(
            {"true error": true, **misses, "out-of-bag": bagged.oob_error_ - 1 + bagged.score(*new)}
        )
    return {"table": {name: np.array([row[name] for row in rows]) for name in rows[0]}, "n": n}


def draw(results: Results, figure: Figure) -> None:
    ax, misses = figure.subplots(), dict(results["table"])
    true = misses.pop("true error").mean()
    ax.boxplot(
        list(misses.values()), tick_labels=list(misses), showmeans=True, meanprops={"marker": "D"}
    )
    ax.axhline(0, color=plots.GREY, ls=":")
    band = 0.674 * np.sqrt(true * (1 - true) / results["n"])
    ax.axhspan(
        -band,
        band,
        color="C0",
        alpha=0.12,
        label="theory: middle half for a fresh test set of n cases",
    )
    ax.set(xlabel="estimate (◆ mean)", ylabel="estimate − true error")
    ax.margins(y=0.15)
    ax.legend(loc="upper left")


def finding(results: Results) -> str:
    misses = dict(results["table"])
    true = misses.pop("true error").mean()
    parts = [f"{name} {miss.mean():+.3f} ± {miss.std():.3f}" for name, miss in misses.items()]
    return f"The true error averages {true:.3f}. Bias ± standard deviation: {'; '.join(parts)}."


if __name__ == "__main__":
    run_script(globals())
