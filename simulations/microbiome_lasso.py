"""Colorectal cancer from the stool microbiome.

The question. Which of 1,533 taxa tell 53 patients from 61 controls, and is that a screening test?

The experiment. A lasso logistic regression is cross-validated on the abundances, raw and after
asinh. It is compared with three SVMs on held-out samples, with λ chosen inside each fold. These
data are a close relative of the published table, so the numbers differ a little.

What to notice. The fit looks excellent on its training set, and is only modest on held-out
samples. The taxa are ranked on the standardised scale: by raw coefficients, the rarest would
lead. Nested taxa with equal columns share one coefficient. Near half of this sample has
cancer. Among people who are screened, well under one in a hundred do, and then nearly every
positive call is false.

What to change. Set l1_ratio=0.5. Find the specificity that a predictive value of 1/2 would need.
"""

import numpy as np
from matplotlib.figure import Figure

import classics as c
from classics import plots
from classics.cli.lessons import Results, run_script

SIZE = (18, 9.5)
PREVALENCE = 0.005


def compute(seed: int = 0, folds: int = 10) -> Results:
    data = c.fetch_microbiome(adenomas=False, download=False)
    X, y = c.Table(data.X, [name.split("|")[-1] for name in data.feature_names]), data.y
    lasso, asinh = c.LogisticRegressionCV(folds=folds, random_state=seed), c.ApplyFunction("asinh")
    models = {"lasso": lasso, "lasso, asinh": c.Pipeline([asinh, lasso])}
    models |= {
        f"{kernel} SVM": c.Pipeline([asinh, c.SVM(kernel)])
        for kernel in ("linear", "rbf", "polynomial")
    }
    runs = {name: c.cross_validate(m, X, y, folds, random_state=seed) for name, m in models.items()}
    said = [run.predictions for run in runs.values()]
    table = {
        "model": list(runs),
        "error": [run.error for run in runs.values()],
        "sensitivity": [c.sensitivity(y, each, "cancer") for each in said],
        "specificity": [c.specificity(y, each, "cancer") for each in said],
    }
    return {
        "table": table,
        "X": X,
        "y": y,
        "fits": {"raw": c.clone(lasso).fit(X, y), "asinh": c.clone(lasso).fit(np.arcsinh(X), y)},
        "said": said[0],
        "scores": {
            name: run.probabilities[:, 0]
            for name, run in runs.items()
            if run.probabilities is not None
        },
        "predictive_value": c.predictive_values(y, said[0], PREVALENCE, "cancer").positive,
    }


def draw(results: Results, figure: Figure) -> None:
    X, y, fit, table = results["X"], results["y"], results["fits"]["raw"], results["table"]
    axes = figure.subplots(2, 4).ravel()
    taxon = X.labels[np.abs((X == 0).mean(axis=0) - 0.5).argmin()]  # absent from half
    axes[0].hist(X[:, taxon], 25)
    axes[0].set(title="Abundances are skewed", xlabel=f"% {taxon[:28]}", ylabel="samples")
    plots.plot_path(fit, named=4, ax=axes[1]).set_title("The path, and the leading taxa")
    axes[1].get_legend().set_loc("upper right")
    for text in axes[1].get_legend().get_texts():
        text.set_fontsize(8)
    for ax, (name, each) in zip(axes[2:4], results["fits"].items(), strict=True):
        plots.plot_cv(each, ax).set_title(f"Choosing λ: {name}")
    plots.plot_confusion(y, fit.path_.predict(X, 0.04), axes[4]).set_title("Training set, λ = 0.04")
    plots.plot_confusion(y, results["said"], axes[5]).set_title("Held out, 1-SE rule")
    plots.plot_roc(y, results["scores"], "cancer", axes[6]).set_title("Held-out ROC")
    axes[7].barh(table["model"], table["error"])
    axes[7].set(title="Lasso and SVM kernels", xlabel="held-out error")


def finding(results: Results) -> str:
    table, fit = results["table"], results["fits"]["raw"]
    errors = ", ".join(
        f"{name} {e:.2f}" for name, e in zip(table["model"], table["error"], strict=True)
    )
    leaders = ", ".join(fit.feature_names_[fit.selected_[:3]]) or "none"
    return (
        f"Held-out errors: {errors}. The lasso keeps {len(fit.selected_)} taxa, led by {leaders}. "
        f"With sensitivity {table['sensitivity'][0]:.2f} and specificity "
        f"{table['specificity'][0]:.2f}, at a prevalence of {PREVALENCE:.1%} only "
        f"{results['predictive_value']:.1%} of its positive calls would be right. These data "
        "differ a little from the published table."
    )


if __name__ == "__main__":
    run_script(globals())
