"""A wiggly fit follows the noise.

The question. How flexible should a curve be, and how can the data tell us?

The experiment. Points scatter around a known curve. Smoothing splines are fitted with more
and more effective degrees of freedom, and each is judged on its own points and by leave-one-out.

What to notice. Training error falls all the way, even below the variance of the noise.
Leave-one-out error turns up again, as the true error does. The degrees of freedom play the
part that λ plays in a penalised regression, and are chosen in the same way.

What to change. Raise --n, and the best fit grows more flexible. Lower NOISE, or put a
jump into the true curve.
"""

from typing import Any

import numpy as np
from matplotlib.figure import Figure

import classics as c
from classics import plots
from classics.cli.lessons import Results, run_script
from classics.nonlinear.spline_basis import SplineBasis

NOISE = 0.35


def truth(x: Any) -> Any:
    return np.sin(2 * np.pi * x) + x


def compute(seed: int = 0, n: int = 60) -> Results:
    rng = np.random.default_rng(seed)
    X = np.sort(rng.uniform(size=(n, 1)), axis=0)
    y = truth(X[:, 0]) + rng.normal(0, NOISE, n)
    dfs = np.geomspace(2, min(n / 2, 100), 25)
    fits = [c.SmoothingSpline(df).fit(X, y) for df in dfs]

    # A smoother is linear, so fitting the noiseless curve gives its bias. In the
    # spline's own basis it keeps a share of each coordinate, and so that share of its noise.
    basis = SplineBasis(X, 200)
    kept = basis.shrinkage(np.array([fit.lam_ for fit in fits]))
    mean_fits = (kept * (truth(X[:, 0]) @ basis(X))) @ basis(X).T
    expected = ((mean_fits - truth(X[:, 0])) ** 2).mean(axis=1) + NOISE**2 * (
        1 + (kept**2).sum(axis=1) / n
    )
    table = {
        "df": dfs,
        "training": [c.mean_squared_error(y, fit.predict(X)) for fit in fits],
        "leave_one_out": [fit.loo_error_ for fit in fits],
        "expected": expected,
    }
    return {
        "table": table,
        "X": X,
        "y": y,
        "wiggly": fits[-1],
        "chosen": c.SmoothingSpline().fit(X, y),
    }


def draw(results: Results, figure: Figure) -> None:
    left, right = figure.subplots(1, 2)
    X, table = results["X"], results["table"]
    grid = np.linspace(X.min(), X.max(), 400)
    left.plot(X, results["y"], "k.")
    for name, fit in (("wiggly", results["wiggly"]), ("stiff", results["chosen"])):
        left.plot(grid, fit.predict(grid[:, None]), label=f"{name}: {fit.df_:.1f} df")
    left.plot(grid, truth(grid), "k--", lw=1, label="truth")
    left.set(xlabel="x", ylabel="y")
    left.legend()
    right.semilogx(table["df"], table["leave_one_out"], "o-", label="leave-one-out")
    right.plot(table["df"], table["training"], "o-", label="training")
    right.plot(
        table["df"], table["expected"], "k--", lw=1, label="theory: new responses at the same x"
    )
    right.axhline(NOISE**2, color=plots.GREY, ls=":", label="noise")
    right.set(
        xlabel="effective degrees of freedom", ylabel="mean squared error", ylim=(0, 5 * NOISE**2)
    )
    right.set_xticks([2, 5, 10, 20], ["2", "5", "10", "20"])
    right.set_xticks([], minor=True)
    right.legend()


def finding(results: Results) -> str:
    chosen, wiggly = results["chosen"], results["wiggly"]
    return (
        f"With {wiggly.df_:.0f} degrees of freedom the training error is only "
        f"{results['table']['training'][-1]:.3f}, but leave-one-out gives {wiggly.loo_error_:.3f}. "
        f"It is least, {chosen.loo_error_:.3f}, at {chosen.df_:.1f} degrees of freedom. "
        f"The noise alone is {NOISE**2:.3f}."
    )


if __name__ == "__main__":
    run_script(globals())
