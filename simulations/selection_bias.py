"""Genes chosen before cross-validation make noise look excellent.

The question. Is it enough to cross-validate the classifier, once the genes are chosen?

The experiment. The genes are pure noise. The best by BSS/WSS are chosen once from all the
samples, or afresh inside each fold, and DLDA on them is cross-validated.

What to notice. Among thousands of genes some match the labels by chance, in the held-out
samples too if those helped to choose them. Chosen inside the folds, they are seen to be useless.

What to change. Lower --genes to 50, and the bias shrinks. Raise --n.
"""

import numpy as np
from matplotlib.figure import Figure

import classics as c
from classics import plots
from classics.cli.lessons import Results, run_script


def compute(seed: int = 0, n: int = 40, genes: int = 2000, replicates: int = 30) -> Results:
    rng, y = np.random.default_rng(seed), np.arange(n) % 2
    kept = [k for k in (1, 2, 5, 10, 20, 50, 100) if k <= genes]
    errors = np.empty((2, len(kept), replicates))
    for r in range(replicates):
        X = rng.normal(size=(n, genes))
        for i, k in enumerate(kept):
            chosen_before = c.SelectFeatures(k).fit_transform(X, y)
            errors[0, i, r] = c.cross_validate(c.DLDA(), chosen_before, y, 5, random_state=r).error
            honest = c.Pipeline([c.SelectFeatures(k), c.DLDA()])
            errors[1, i, r] = c.cross_validate(honest, X, y, 5, random_state=r).error
    before, inside = errors.mean(axis=2)
    return {
        "table": {"genes_kept": kept, "chosen_before": before, "chosen_inside": inside},
        "errors": errors,
    }


def draw(results: Results, figure: Figure) -> None:
    ax, kept = figure.subplots(), results["table"]["genes_kept"]
    for errors, name in zip(
        results["errors"][::-1], ("inside each fold", "before cross-validation"), strict=True
    ):
        ax.semilogx(kept, errors.mean(axis=1), "o-", label=f"genes chosen {name}")
        ax.fill_between(kept, *np.quantile(errors, [0.1, 0.9], axis=1), alpha=0.15)
    ax.axhline(0.5, color=plots.GREY, ls=":", label="the true error")
    ax.set(xlabel="genes kept (bands hold 80% of the datasets)", ylabel="cross-validated error")
    ax.set_xticks(kept, map(str, kept))
    ax.legend(loc="center right")


def finding(results: Results) -> str:
    table = results["table"]
    best = table["chosen_before"].argmin()
    return (
        f"On pure noise, {table['genes_kept'][best]} genes chosen beforehand give a "
        f"cross-validated error of {table['chosen_before'][best]:.2f}. Chosen inside the folds, "
        f"they give {table['chosen_inside'][best]:.2f}."
    )


if __name__ == "__main__":
    run_script(globals())
