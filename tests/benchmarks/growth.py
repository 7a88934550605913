"""Ten times the cases, then ten times the features, in 3 GB of address space.

python -m tests.benchmarks.growth [WORD]
"""

import resource
import sys
import warnings
from functools import partial

import numpy as np

import classics as c
from tests.benchmarks.harness import best_time, classes_data, counterparts, peak_megabytes


def fitting(model, gaps=False):
    def run(X, y):
        X = np.where(np.abs(X - 0.5) < 0.05, np.nan, X) if gaps else X
        fitted = model.fit(X, y)
        return fitted.transform(X) if isinstance(model, c.KNNImpute) else fitted.predict(X[:1000])

    return run


def tasks():
    """(name, function of X and y, the usual n and p)"""
    for name, (ours, _) in counterparts().items():
        yield name, fitting(ours), (3000, 30)
    forest = c.RandomForest(30, random_state=0)
    yield "LDA, wide", fitting(c.LDA()), (72, 3571)
    yield "kNN, few features", fitting(c.KNN()), (100_000, 3)
    yield "Penalised LDA", fitting(c.PenalizedLDA(0.005)), (72, 3571)
    yield "Pruned tree", fitting(c.ClassificationTree(prune="1se")), (3000, 30)
    yield "Tree with surrogates", fitting(c.ClassificationTree(), gaps=True), (3000, 30)
    yield "Importance", lambda X, y: forest.fit(X, y).permutation_importance(), (3000, 30)
    yield "Outliers", lambda X, y: forest.fit(X, y).outlier_scores(), (3000, 30)
    yield "Proximity map", lambda X, y: forest.fit(X, y).proximity_map(), (500, 30)
    yield "Lasso path, wide", c.logistic_path, (114, 2000)
    yield "Lasso path, tall", c.logistic_path, (10_000, 30)
    yield "Ridge path, wide", partial(c.logistic_path, l1_ratio=0), (114, 2000)
    yield "Componentwise", fitting(c.ComponentwiseBoosting()), (3000, 30)
    yield "Spline", lambda X, y: c.SmoothingSpline().fit(X, y + X[:, 0]), (10_000, 1)
    yield "Loess", lambda X, y: c.LocalRegression().fit(X, y + X[:, 0]), (300, 1)
    yield "KNNImpute", fitting(c.KNNImpute(), gaps=True), (72, 1000)
    yield "Leave-one-out LDA", partial(c.cross_validate, c.LDA(), folds="loo"), (3000, 30)


if __name__ == "__main__":
    resource.setrlimit(resource.RLIMIT_AS, (3 * 2**30, 3 * 2**30))
    warnings.simplefilter("ignore")
    print(
        "| Job | n × p | Time | × at 10 n | × at 10 p | Peak MB (input) at 10 n, at 10 p |\n"
        + "|---" * 6
        + "|"
    )
    for name, run, (n, p) in tasks():
        if "".join(sys.argv[1:]) in name:
            data = [classes_data(*shape)[:2] for shape in ((n, p), (10 * n, p), (n, 10 * p))]
            usual, longer, wider = (best_time(partial(run, *each), 2)[0] for each in data)
            peaks = ", ".join(
                f"{peak_megabytes(partial(run, *d)):.0f} ({d[0].nbytes / 1e6:.0f})"
                for d in data[1:]
            )
            print(
                f"| {name} | {n:,} × {p:,} | {usual * 1e3:,.1f} ms | {longer / usual:.0f} | "
                f"{wider / usual:.0f} | {peaks} |",
                flush=True,
            )
