"""When many genes differ, a penalty has little to add.

The question. Why does cross-validation sometimes ask for no penalty at all?

The experiment. On ALL against AML, every gene gets a t-test, each sample is classified by its
nearest neighbour on all the genes, and a lasso and a sparse LDA are cross-validated over their
penalties. Leukemia stands in for the full embryo array of the published example.

What to notice. The spike of small p-values shows that hundreds of genes are informative. So the
nearest neighbour is nearly always right, and the error is flat until the penalty starts to
remove what is needed. Plain LDA on all the genes warns of a singular covariance; QDA refuses.

What to change. Shuffle the labels, and look at the histogram again.
"""

import numpy as np
from matplotlib.figure import Figure

import classics as c
from classics import plots
from classics.cli.lessons import Results, run_script

SIZE = (13, 9)


def compute(seed: int = 0, folds: int = 10) -> Results:
    data = c.load_leukemia(classes=2)
    X, y = data.X, data.y
    nearest = c.cross_validate(c.KNN(1), X, y, "loo")
    lasso = c.LogisticRegressionCV(folds=folds, measure="misclassification", random_state=seed).fit(
        X, y
    )
    lams = [0.035, 0.03, 0.025, 0.02, 0.01, 0.0]
    sparse = c.Tuned(c.PenalizedLDA(), {"lam": lams}, folds, metric="error", random_state=seed).fit(
        X, y
    )
    table = {
        "model": ["lasso"] * len(lasso.lambdas_) + ["sparse LDA"] * len(lams),
        "lambda": [*lasso.lambdas_, *lams],
        "genes": [
            *lasso.path_.n_nonzero,
            *(len(c.PenalizedLDA(lam).fit(X, y).selected_) for lam in lams),
        ],
        "error": [*lasso.cv_mean_, *sparse.results_.mean["error"]],
    }
    return {
        "table": table,
        "y": y,
        "p_values": c.t_tests(X, y, "AML").p_value,
        "nearest": nearest,
        "lasso": lasso,
        "sparse": sparse,
    }


def draw(results: Results, figure: Figure) -> None:
    tests, nearest, lasso, sparse = figure.subplots(2, 2).ravel()
    tests.hist(results["p_values"], 50, range=(0, 1))
    tests.axhline(
        len(results["p_values"]) / 50, color="black", ls="--", lw=1, label="if no gene differed"
    )
    tests.set(title="A t-test for each gene", xlabel="p-value", ylabel="genes")
    tests.legend()
    plots.plot_confusion(results["y"], results["nearest"].predictions, nearest).set_title(
        "1-NN on all genes"
    )
    plots.plot_cv(results["lasso"], lasso).set_title("The lasso")
    plots.plot_tuning(results["sparse"], sparse).set(
        title="Sparse LDA", xlabel="λ, and the genes used"
    )
    lams, genes = (
        results["table"][name][-len(sparse.get_xticks()) :] for name in ("lambda", "genes")
    )
    sparse.set_xticklabels([f"{lam:g}\n{used}" for lam, used in zip(lams, genes, strict=True)])
    sparse.invert_xaxis()


def finding(results: Results) -> str:
    p, lasso, sparse = (
        results["p_values"],
        results["lasso"].cv_mean_,
        results["sparse"].results_.mean["error"],
    )
    return (
        f"{np.sum(p < 0.01)} genes have p < 0.01, where chance would give {0.01 * len(p):.0f}. "
        f"The nearest neighbour errs on {results['nearest'].error:.1%}. The lasso's error is "
        f"{lasso[-1]:.3f} at its weakest penalty and {lasso.min():.3f} at its best; sparse LDA's "
        f"is {sparse[-1]:.3f} and {sparse.min():.3f}. Leukemia stands in for the published embryo "
        "array."
    )


if __name__ == "__main__":
    run_script(globals())
