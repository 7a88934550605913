"""The same results in one process, on a pool, and on a Dask cluster that loses a worker."""

import os
import signal
import warnings

import numpy as np
import pytest

import classics as c
from classics.cli.main import main

LINE = "compare heart --splits 6 --methods LDA Bagging Network --permutations 2 --nested 2 --json"
pytestmark = pytest.mark.usefixtures("elsewhere")


def everything(data, executor):
    X, y, shared = data.X, data.y, {"random_state": 0, "executor": executor}
    tree = c.ClassificationTree(prune="min")
    return [
        c.cross_validate(tree, X, y, 4, **shared).probabilities,
        c.compare({"tree": tree}, X, y, 4, **shared)["tree"],
        c.Tuned(c.KNN(), {"k": [1, 9]}, **shared).fit(X, y).results_.mean["kappa"],
        c.permutation_test(c.DLDA(), X, y, 3, 2, **shared).shuffled_errors,
        c.RandomForest(300, **shared).fit(X, y).oob_votes_,
        c.Bagging(c.LDA(), 5, "convex", **shared).fit(X, y).predict_proba(X),
        c.LogisticRegressionCV(lambdas=[0.1], folds=3, **shared).fit(X, y).cv_mean_.round(9),
    ]


def output(capsys, line):
    assert main(line.split()) == 0
    return capsys.readouterr().out


def test_a_pool_changes_nothing_keeps_to_one_thread_and_passes_on_warnings(
    diabetes, leukemia, capsys
):
    before = dict(os.environ)
    with c.process_pool(2) as pool:
        np.testing.assert_equal(everything(diabetes, pool), everything(diabetes, None))
        assert pool.submit(os.getenv, "OMP_NUM_THREADS").result() == "1"
        with pytest.warns(c.FitWarning, match="more features than cases"):
            c.cross_validate(c.LDA(), leukemia.X, leukemia.y, 2, executor=pool)
    assert dict(os.environ) == before
    assert output(capsys, f"{LINE} --jobs 2") == output(capsys, LINE)


@pytest.mark.filterwarnings("ignore::ResourceWarning", "ignore::DeprecationWarning")
def test_a_cluster_changes_nothing_even_when_a_worker_dies(diabetes, capsys):
    with warnings.catch_warnings(action="ignore"):
        distributed = pytest.importorskip("distributed")
    local = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "silence_logs": 50}
    with (
        distributed.LocalCluster(n_workers=2, threads_per_worker=1, **local) as cluster,
        distributed.Client(cluster) as client,
    ):
        for executor in (client, client.get_executor()):
            np.testing.assert_equal(everything(diabetes, executor), everything(diabetes, None))
        assert output(capsys, f"{LINE} --scheduler {cluster.scheduler_address}") == output(
            capsys, LINE
        )

        victims = list(client.run(os.getpid).values())

        def kill_one(done, total):
            if len(victims) == 2:
                os.kill(victims.pop(), signal.SIGTERM)

        arguments = ({"forest": c.RandomForest(200)}, diabetes.X, diabetes.y, 40)
        survived = c.compare(*arguments, random_state=0, executor=client, progress=kill_one)
    assert len(victims) == 1
    np.testing.assert_equal(survived["forest"], c.compare(*arguments, random_state=0)["forest"])
