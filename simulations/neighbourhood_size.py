"""In many dimensions no neighbourhood is local.

The question. A million points fill the unit cube. How wide is a cube that holds ten of them?

The experiment. The points are drawn one coordinate at a time. For each p, a cube about the
centre is widened until it holds ten. In theory its side is (10 / points)^(1/p).

What to notice. In one dimension the side is 0.00001. In twenty it spans over half the range
of every feature, so the nearest cases are not near at all.

What to change. Try to restore locality with --points. A hundred times as many hardly help.
"""

import numpy as np
from matplotlib.figure import Figure

from classics import plots
from classics.cli.lessons import Results, run_script

LEAST = {"neighbours": 1}


def compute(
    seed: int = 0, points: int = 1_000_000, neighbours: int = 10, features: int = 200
) -> Results:
    if neighbours > points:
        raise ValueError("--neighbours cannot exceed --points.")
    rng, p = np.random.default_rng(seed), np.arange(1, features + 1)
    side_needed, sides = np.zeros(points), []  # for the cube to reach each point
    for _ in p:
        np.maximum(side_needed, np.abs(2 * rng.random(points) - 1), out=side_needed)
        sides.append(np.partition(side_needed, neighbours - 1)[neighbours - 1])
    table = {"p": p, "side": np.array(sides), "in_theory": (neighbours / points) ** (1 / p)}
    return {"table": table, "what": f"{neighbours} of {points:,} points"}


def draw(results: Results, figure: Figure) -> None:
    ax, table = figure.subplots(), results["table"]
    ax.plot(table["p"], table["side"], "o", ms=4, label="simulated")
    ax.plot(table["p"], table["in_theory"], "k--", lw=1, label="theory")
    ax.axhline(1, color=plots.GREY, ls=":", label="the whole cube")
    ax.set(xlabel="dimension p", ylabel=f"side that holds {results['what']}")
    ax.legend()


def finding(results: Results) -> str:
    sides = results["table"]["side"]
    shown = [f"{sides[p - 1]:.2g} for p = {p}" for p in (1, 2, 20, 200) if p <= len(sides)]
    return f"The cube that holds {results['what']} has a side of {', '.join(shown)}."


if __name__ == "__main__":
    run_script(globals())
