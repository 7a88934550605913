"""Error is squared bias, plus variance, plus noise.

The question. Why can a fit that is wrong on average beat one that is right on average?

The experiment. Many datasets are drawn at the same x. A spline of each flexibility is fitted
to each, and tested on fresh responses. The targets show every fit's miss at two points.

What to notice. The stiff fits agree with each other and miss together: bias. The flexible
fits surround the truth widely: variance. The error is the sum of the squared bias, the
variance, and the noise in the new response, which no fit can remove.

What to change. Raise --n: the variance shrinks, the bias does not, and the best fit moves right.
"""

import numpy as np
from matplotlib.figure import Figure
from matplotlib.patches import Circle

import classics as c
from classics import plots
from classics.cli.lessons import Results, run_script

NOISE = 0.4


def compute(seed: int = 0, n: int = 30, replicates: int = 150) -> Results:
    rng, X = np.random.default_rng(seed), np.linspace(0, 1, n)[:, None]
    truth = np.sin(2 * np.pi * X[:, 0])
    responses, fresh = truth + rng.normal(0, NOISE, (2, replicates, n))
    dfs = np.geomspace(3, min(0.8 * n, 100), 12)
    # The fit is linear in y: row j of a smoother is its fit to a response that is 1 at case j.
    smoothers = np.array(
        [[c.SmoothingSpline(df).fit(X, y).predict(X) for y in np.eye(n)] for df in dfs]
    )
    fits = responses @ smoothers  # (df, replicates, n)
    table = {
        "df": dfs,
        "squared_bias": ((fits.mean(axis=1) - truth) ** 2).mean(axis=1),
        "variance": fits.var(axis=1).mean(axis=1),
        "noise": np.full(len(dfs), NOISE**2),
        "test_error": ((fits - fresh) ** 2).mean(axis=(1, 2)),
        "in_theory": ((truth @ smoothers - truth) ** 2).mean(axis=1)
        + NOISE**2 * (1 + (smoothers**2).sum(axis=(1, 2)) / n),
    }
    losses = ((fits - fresh) ** 2).mean(axis=2)
    return {"table": table, "misses": (fits - truth)[:, :, [n // 4, 3 * n // 4]], "losses": losses}


def draw(results: Results, figure: Figure) -> None:
    axes, table = figure.subplot_mosaic("acc;bcc"), results["table"]
    for ax, step, name, ink in ((axes["a"], 0, "biased", "C1"), (axes["b"], -1, "variable", "C2")):
        for radius in (0.3, 0.6, 0.9):
            ax.add_patch(Circle((0, 0), radius, fill=False, color=plots.GREY))
        ax.plot(*results["misses"][step].T, ".", color=ink, ms=5)
        ax.plot(0, 0, "k+", ms=12)
        ax.set(
            title=f"{name}: {table['df'][step]:.0f} df",
            xlim=(-1.1, 1.1),
            ylim=(-1.1, 1.1),
            aspect=1,
        )
        ax.set(xlabel="miss at the peak", ylabel="miss at the trough", xticks=[], yticks=[])
    ax, parts = axes["c"], ("noise", "variance", "squared_bias")
    labels, inks = [part.replace("_", " ") for part in parts], ["lightgrey", "C2", "C1"]
    ax.stackplot(
        table["df"], *(table[part] for part in parts), labels=labels, colors=inks, alpha=0.7
    )
    ax.plot(table["df"], table["test_error"], "o", color="C0", label="test error")
    ax.plot(table["df"], table["in_theory"], "k--", lw=1, label="theory")
    ax.set(xlabel="effective degrees of freedom", ylabel="mean squared error")
    ax.legend(loc="upper center", ncols=2)


def finding(results: Results) -> str:
    table = results["table"]
    best = {name: column[table["test_error"].argmin()] for name, column in table.items()}
    total = best["squared_bias"] + best["variance"] + best["noise"]
    return (
        f"The test error is least, {best['test_error']:.3f}, at {best['df']:.1f} degrees of "
        f"freedom. There squared bias {best['squared_bias']:.3f}, variance {best['variance']:.3f} "
        f"and noise {best['noise']:.3f} add up to {total:.3f}."
    )


if __name__ == "__main__":
    run_script(globals())
