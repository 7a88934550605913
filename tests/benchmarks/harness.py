"""Time a job beside its peers: one thread each, best of three, answers compared."""

import shutil
import subprocess
import tempfile
import time
import tracemalloc
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

import numpy as np

import classics as c


@dataclass
class Peer:
    """Other ways to do a job, of which the fastest counts: functions, or pieces of R code.

    R code sees the job's data, and defines `run()` and, to have its answer judged, `loss(result)`.
    """

    name: str
    ways: list
    loss: Callable | None = None  # if it differs from the job's


@dataclass
class Job:
    """`loss` turns a result into a number that is lower for a better answer."""

    name: str
    size: str
    ours: Callable
    peers: list = field(default_factory=list)
    loss: Callable | None = None
    data: dict = field(default_factory=dict)  # arrays for R


def best_time(run, long=10):
    """The best of three; of more if that takes under 0.3 s; of one if that takes long."""
    times = []
    while (len(times) < 3 or sum(times) < 0.3) and max(times, default=0) < long:
        start = time.perf_counter()
        result = run()
        times.append(time.perf_counter() - start)
    return min(times), result


def peak_megabytes(run):
    tracemalloc.start()
    run()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 1e6


R_TIMER = """
times <- c()
while ((length(times) < 3 || sum(times) < 0.3) && max(times, 0) < 10) {
  start <- Sys.time(); result <- suppressWarnings(run())
  times <- c(times, as.numeric(Sys.time() - start, units = "secs"))
}
cat("\\n", min(times), if (exists("loss")) format(loss(result), digits = 10) else NaN)
"""


def time_in_r(code, data):
    """(seconds, loss), or None if R or the package is not installed."""
    if not shutil.which("Rscript"):
        return None
    with tempfile.TemporaryDirectory() as folder:
        lines = []
        for name, array in data.items():
            np.asarray(array, dtype=float).T.tofile(Path(folder, name))
            lines.append(f'{name} <- readBin("{name}", "double", {np.size(array)})')
            if np.ndim(array) == 2:
                lines.append(f"{name} <- matrix({name}, {len(array)})")
                lines.append(f'colnames({name}) <- paste0("x", 1:ncol({name}))')
        Path(folder, "job.R").write_text("\n".join([*lines, code, R_TIMER]))
        done = subprocess.run(["Rscript", "job.R"], cwd=folder, capture_output=True, text=True)
    if "there is no package" in done.stderr:
        return None
    if done.returncode:
        raise RuntimeError(done.stderr)
    return tuple(map(float, done.stdout.split()[-2:]))


def measure(job, with_peers=True):
    seconds, result = best_time(job.ours)
    row = {"job": job.name, "size": job.size, "seconds": seconds, "peers": []}
    row |= {
        "loss": float(job.loss(result)) if job.loss else None,
        "peak": peak_megabytes(job.ours) if seconds < 5 else np.nan,
    }
    for peer in job.peers if with_peers else []:
        runs = []
        for way in peer.ways:
            if isinstance(way, str):
                runs.append(time_in_r(way, job.data))
            else:
                took, result = best_time(way)
                runs.append((took, float((peer.loss or job.loss)(result)) if job.loss else np.nan))
        if any(runs):
            took, loss = min(run for run in runs if run)
            row["peers"].append(
                {
                    "name": peer.name,
                    "ratio": took / seconds,
                    "loss": None if np.isnan(loss) else loss,
                }
            )
    return row


def classes_data(n, p, K=2, new=1000, seed=0):
    """(X, y, new X, new y): Gaussian classes that differ in up to ten features, and overlap."""
    rng = np.random.default_rng(seed)
    y = rng.permutation(n + new) % K
    means = np.zeros((K, p))
    means[:, :10] = rng.normal(size=(K, min(p, 10))) * 0.7
    X = rng.normal(size=(n + new, p)) + means[y]
    return X[:n], y[:n], X[n:], y[n:]


def size_of(X):
    return f"{X.shape[0]:,} × {X.shape[1]:,}"


def fit_and_predict(model, X, y, new):
    return model.fit(X, y).predict(new)


def error_on(X, y):
    return lambda model: np.mean(model.predict(X) != y)


def fit_job(name, ours, theirs, shape, in_r=()):
    X, y, new, truth = classes_data(*shape)
    peers = [Peer("scikit-learn", [partial(theirs.fit, X, y)])] if theirs is not None else []
    data = {"X": X, "y": y, "new": new, "truth": truth}
    run = partial(ours.fit, X, y)
    return Job(name, size_of(X), run, [*peers, *in_r], error_on(new, truth), data)


def counterparts():
    """Each classifier, with scikit-learn's ways to get the same answer."""
    from sklearn import (
        discriminant_analysis,
        ensemble,
        linear_model,
        naive_bayes,
        neighbors,
        neural_network,
        svm,
        tree,
    )
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import StandardScaler

    def scaled(model):
        return [make_pipeline(StandardScaler(), model)]

    class Ridge(linear_model.LogisticRegression):
        def fit(self, X, y):
            self.C = 1 / (0.01 * len(y))
            return super().fit(X, y)

    network = neural_network.MLPClassifier(
        4, "logistic", solver="lbfgs", alpha=0.2, max_iter=2000, tol=1e-6, random_state=0
    )
    return {
        "LDA": (c.LDA(), [discriminant_analysis.LinearDiscriminantAnalysis()]),
        "QDA": (
            c.QDA(),
            [
                discriminant_analysis.QuadraticDiscriminantAnalysis(solver=s)
                for s in ("svd", "eigen")
            ],
        ),
        "DLDA": (c.DLDA(), [neighbors.NearestCentroid(priors="empirical")]),
        "DQDA": (c.DQDA(), [naive_bayes.GaussianNB()]),
        "kNN": (c.KNN(), [neighbors.KNeighborsClassifier()]),
        "Tree": (c.ClassificationTree(), [tree.DecisionTreeClassifier()]),
        "Forest": (c.RandomForest(100, random_state=0), [ensemble.RandomForestClassifier()]),
        "AdaBoost": (c.AdaBoost(None, 50, random_state=0), [ensemble.AdaBoostClassifier()]),
        "Ridge logistic": (c.LogisticRegression(0.01, 0), scaled(Ridge(tol=1e-8, max_iter=1000))),
        "SVM": (c.SVM(), scaled(svm.SVC(gamma="auto"))),
        "Network": (c.NeuralNetwork(random_state=0), scaled(network)),
    }
