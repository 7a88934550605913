"""With enough features, LDA learns random labels by heart.

The question. Does a low training error show that a rule has found something?

The experiment. The features are noise and the labels are coin tosses, so no rule can beat
1/2. LDA is fitted with more and more features, and the errors are averaged over replicates.

What to notice. The training error falls to 0 as p nears n − 2, while leave-one-out stays near
1/2. Past that point the training error rises again. This is not rounding: the covariance is
singular, and its pseudo-inverse discards the very directions that separate the classes.

What to change. Set --replicates 2 to see how noisy single datasets are. Double --n.
"""

import numpy as np
from matplotlib.figure import Figure

import classics as c
from classics import plots
from classics.cli.lessons import Results, run_script


def compute(seed: int = 0, n: int = 20, replicates: int = 200) -> Results:
    rng = np.random.default_rng(seed)
    y = np.arange(n) < rng.binomial(n, 0.5, (replicates, 1)).clip(2, n - 2)
    X = rng.normal(size=(replicates, n, 2 * n))
    features = np.unique(
        np.r_[1, np.linspace(1, n, 20), n - 2, np.linspace(n, 2 * n, 6)].astype(int)
    )
    errors = np.array([c.lda_errors(X[..., :p], y) for p in features])  # (p, 2, replicates)

    # By chance alone the class means lie about 2 √(p / (n − 1 − p)) fitted SDs apart.
    regular = np.where(features < n - 1, features, np.nan)
    table = {
        "p": features,
        "training": errors[:, 0].mean(axis=1),
        "leave_one_out": errors[:, 1].mean(axis=1),
        "training_in_theory": c.normal_cdf(-np.sqrt(regular / (n - 1 - regular))),
    }
    return {"table": table, "errors": errors, "n": n}


def draw(results: Results, figure: Figure) -> None:
    ax, table = figure.subplots(), results["table"]
    ax.plot(table["p"], table["leave_one_out"], "o-", label="leave-one-out")
    ax.plot(table["p"], table["training"], "o-", label="training")
    ax.plot(
        table["p"],
        table["training_in_theory"],
        "k--",
        lw=1,
        label="training, by large-sample theory",
    )
    ax.axhline(0.5, color=plots.GREY, ls=":", label="the true error")
    ax.axvspan(
        results["n"] - 2, table["p"][-1], color=plots.GREY, alpha=0.12, label="singular: p > n − 2"
    )
    ax.set(xlabel=f"features p, for n = {results['n']} cases", ylabel="error", ylim=(-0.01, 0.6))
    ax.legend(loc="center right")


def finding(results: Results) -> str:
    table = results["table"]
    least, held_out = table["training"].argmin(), table["leave_one_out"]
    return (
        f"The training error falls from {table['training'][0]:.2f} to "
        f"{table['training'][least]:.3f} at p = {table['p'][least]}, and is back at "
        f"{table['training'][-1]:.2f} by p = {table['p'][-1]}. Leave-one-out stays between "
        f"{held_out.min():.2f} and {held_out.max():.2f}."
    )


if __name__ == "__main__":
    run_script(globals())
