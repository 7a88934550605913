"""Fit and predict, on inputs that nothing was tuned on. The loss is the error on new cases."""

from functools import partial

import numpy as np

import classics as c
from tests.benchmarks.harness import Job, Peer, classes_data, counterparts, fit_and_predict, size_of


def inputs():
    """(X, y) of which every third case is held out."""
    rng, (X, y, _, _) = np.random.default_rng(7), classes_data(3000, 40, 3, seed=7)
    for data in (c.load_diabetes(), c.load_nci60()):
        yield data.name, np.asarray(data.X), np.unique(data.y, return_inverse=True)[1]
    yield "heavy ties", np.round(X), y
    yield "sparse counts", rng.poisson(np.exp(np.tile(X, 5)) * 0.05).astype(float), y
    yield "20 classes", *classes_data(3000, 40, 20, seed=7)[:2]
    yield "rare class", X, (y == 0) & (X[:, 0] > np.quantile(X[y == 0, 0], 0.95))
    yield "missing values", np.where(rng.random(X.shape) < 0.05, np.nan, X), y
    yield "float32", X.astype(np.float32), y
    yield "column order", np.asfortranarray(X), y


def jobs():
    for what, X, y in inputs():
        test, order = np.arange(len(y)) % 3 == 0, "F" if X.flags.f_contiguous else "C"
        cases = np.asarray(X[~test], order=order), y[~test], np.asarray(X[test], order=order)
        for name, (ours, theirs) in counterparts().items():
            try:
                fit_and_predict(ours, *cases), fit_and_predict(theirs[0], *cases)
            except ValueError:  # one of the two refuses such data
                continue
            peer = Peer(
                "scikit-learn", [partial(fit_and_predict, model, *cases) for model in theirs]
            )
            run, loss = partial(fit_and_predict, ours, *cases), partial(c.error_rate, y[test])
            yield Job(f"{name} fit and predict, {what}", size_of(cases[0]), run, [peer], loss)
