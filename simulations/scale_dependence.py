"""A penalty makes units matter, unless the features are standardised.

The question. What happens to a fit when one feature is measured in other units?

The experiment. Two features matter equally. The first is multiplied by s, and a regression is
fitted without a penalty, with a lasso, and with a lasso on standardised features. The figure
shows the first feature's effect: its coefficient times s.

What to notice. Without a penalty the coefficient simply becomes 1/s of what it was. The raw
lasso charges for the coefficient, so it drops a feature in small numbers and spares one in
large numbers. Standardising, which is the default, restores the invariance.

What to change. Use l1_ratio=0, or LogisticRegression on the sign of y.
"""

import numpy as np
from matplotlib.figure import Figure

import classics as c
from classics.cli.lessons import Results, run_script

LAMBDA = 0.3


def compute(seed: int = 0, n: int = 500) -> Results:
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(n, 2))
    y = X.sum(axis=1) + rng.normal(size=n)
    scales = np.geomspace(0.03, 100, 29)
    models = {
        "no_penalty": c.LinearRegression(),
        "raw_lasso": c.LinearRegression(LAMBDA, standardize=False),
        "standardised_lasso": c.LinearRegression(LAMBDA),
    }
    effects = {
        name: np.array([s * model.fit(X * [s, 1], y).coef_[0] for s in scales])
        for name, model in models.items()
    }
    return {"table": {"s": scales, **effects, "raw_in_theory": np.maximum(1 - LAMBDA / scales, 0)}}


def draw(results: Results, figure: Figure) -> None:
    ax, table = figure.subplots(), results["table"]
    for name, marker in (("no_penalty", "s"), ("raw_lasso", "o"), ("standardised_lasso", "^")):
        ax.semilogx(table["s"], table[name], marker=marker, label=name.replace("_", " "))
    ax.plot(table["s"], table["raw_in_theory"], "k--", lw=1, label="raw lasso in theory: 1 − λ / s")
    ax.set(xlabel="s, by which the first feature is multiplied", ylabel="its coefficient × s")
    ax.legend()


def finding(results: Results) -> str:
    table = results["table"]
    return (
        f"In any units the first feature's effect is {table['no_penalty'][0]:.2f} without a "
        f"penalty, and {table['standardised_lasso'][0]:.2f} under the standardised lasso. Under "
        f"the raw lasso it runs from {table['raw_lasso'][0]:.2f} to {table['raw_lasso'][-1]:.2f}."
    )


if __name__ == "__main__":
    run_script(globals())
