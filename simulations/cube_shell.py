"""In many dimensions nearly every point is at the edge.

The question. How much of the unit cube lies within 0.01 of its surface?

The experiment. Random points are drawn, and counted if any of their first p coordinates is
within 0.01 of 0 or 1. The inner cube has the side 0.98, so in theory the share is 1 − 0.98^p.

What to notice. By a few hundred dimensions the interior is all but empty. Each new case is
extreme in some feature, so predicting it is extrapolation.

What to change. Thicken the SHELL. Do the same for a ball.
"""

import numpy as np
from matplotlib.figure import Figure

from classics.cli.lessons import Results, run_script

SHELL = 0.01


def compute(seed: int = 0, points: int = 2000, features: int = 400) -> Results:
    X, p = np.random.default_rng(seed).random((points, features)), np.arange(1, features + 1)
    in_shell = np.logical_or.accumulate(np.minimum(X, 1 - X) < SHELL, axis=1)
    return {
        "table": {"p": p, "share": in_shell.mean(axis=0), "in_theory": 1 - (1 - 2 * SHELL) ** p}
    }


def draw(results: Results, figure: Figure) -> None:
    ax, table = figure.subplots(), results["table"]
    ax.plot(table["p"], table["share"], lw=4, label="simulated")
    ax.plot(table["p"], table["in_theory"], "k--", lw=1, label="theory")
    ax.set(xlabel="dimension p", ylabel=f"share within {SHELL} of the surface")
    ax.legend()


def finding(results: Results) -> str:
    shares = results["table"]["share"]
    shown = [f"{shares[p - 1]:.1%} for p = {p}" for p in (1, 35, 100, 400) if p <= len(shares)]
    return f"The share of the points within {SHELL} of the surface is {', '.join(shown)}."


if __name__ == "__main__":
    run_script(globals())
