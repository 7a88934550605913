"""Whole programs, started as users start them."""

import compileall
import json
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

import numpy as np

import classics as c
from tests.benchmarks.harness import Job, Peer

CURSE = """library(MASS)
run <- function() sapply(1:100, function(r) sapply(2:20, function(p) {
  x <- X[20 * (r - 1) + 1:20, 1:p]; label <- factor(y[20 * (r - 1) + 1:20])
  mean(sapply(1:20, function(i) {
    fit <- lda(x[-i, ], label[-i])
    training <- mean(predict(fit, x[-i, ])$class != label[-i])
    predict(fit, x[i, , drop = FALSE])$class != label[i]
  }))
}))
loss <- mean"""


def python(*arguments):
    return partial(subprocess.run, [sys.executable, *arguments], check=True, capture_output=True)


def jobs():
    compileall.compile_dir(Path(c.__file__).parent, quiet=1)  # as pip does, and did for the peer
    peer = Peer("sklearn.ensemble", [python("-c", "import sklearn.ensemble")])
    yield Job("import classics", "", python("-c", "import classics"), [peer])

    rng = np.random.default_rng(0)
    y = np.arange(20) < rng.binomial(20, 0.5, (100, 1)).clip(2, 18)
    X = rng.normal(size=(100, 20, 20)) + y[..., None] * (np.arange(20) < 6)
    yield Job(
        "Curse simulation, 38,000 LDA fits",
        "20 × 20",
        lambda: [c.lda_errors(X[..., :p], y)[1] for p in range(2, 21)],
        [Peer("MASS", [CURSE])],
        np.mean,
        {"X": X.reshape(2000, 20), "y": y.ravel()},
    )

    data, seven = c.load_leukemia(), ["FLDA", "DLDA", "DQDA", "kNN", "CART", "Bagging", "Boosting"]
    with tempfile.TemporaryDirectory() as out:
        command = [
            "-m",
            "classics",
            "compare",
            "leukemia",
            "--json",
            "--nested",
            "0",
            "--out",
            out,
            "--methods",
            *seven,
        ]
        yield Job(
            "Seven methods on 150 splits, as a command",
            "72 × 3,571",
            python(*command),
            [Peer("R", [Path(__file__).with_name("comparison.R").read_text()])],
            lambda done: np.mean(
                [json.loads(done.stdout)["methods"][name]["error"] for name in seven]
            ),
            {"X": data.X, "y": np.unique(data.y, return_inverse=True)[1]},
        )
