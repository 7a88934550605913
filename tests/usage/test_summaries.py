"""What each kind of model prints, against tests/usage/summaries.txt.

After a deliberate change, `python -m tests.usage.test_summaries` rewrites that file.
"""

from pathlib import Path

import classics as c

EXPECTED = Path(__file__).with_name("summaries.txt")


def summaries():
    data, heart, prostate = c.load_diabetes(), c.load_heart(), c.load_prostate()
    X, y, two, seeded = (
        data.X[:, ["sspg", "glucose"]],
        data.y,
        data.y == "chemical",
        {"random_state": 0},
    )
    models = [
        *(
            c.QDA(),
            c.DLDA(),
            c.DQDA(),
            c.FisherLDA(),
            c.PenalizedLDA(0.1),
            c.Majority(),
            c.SVM("linear"),
        ),
        *(
            c.AdaBoost(None, 23, **seeded),
            c.AdaBoost(c.LDA(), 3, True, **seeded),
            c.Bagging(c.LDA(), 2, **seeded),
        ),
        *(c.LogisticRegression(0.05), c.Pipeline([c.Standardize(), c.SelectFeatures(1), c.KNN()])),
    ]
    yield from (model.fit(X, y).summary() for model in models)
    yield c.LogisticRegressionCV(lambdas=[0.1, 0.01], measure="auc", **seeded).fit(X, two).summary()
    yield c.LinearRegression().fit(prostate.X[:, :2], prostate.y).summary()
    yield c.linear_path(prostate.X, prostate.y, lambdas=[0.5, 0.1]).summary()
    yield str(c.t_tests(data.X, two))
    yield c.NeuralNetwork(1, 1.0, **seeded).fit(X, two).summary().split("objective")[0]
    tree = c.ClassificationTree(prune="min", max_depth=2, folds=3, **seeded).fit(heart.X, heart.y)
    yield from (tree.summary(), tree.rules(1), tree.explain(heart.X[87]))
    yield str(c.RandomForest(20, **seeded).fit(X, y).permutation_importance())
    yield c.Pipeline([c.Indicators(), c.Impute()]).fit(heart.X[:, ["thal", "age"]]).summary()


def test_summaries_read_as_they_should():
    assert "\n\n---\n".join(summaries()).splitlines() == EXPECTED.read_text("utf-8").splitlines()


if __name__ == "__main__":
    EXPECTED.write_text("\n\n---\n".join(summaries()) + "\n", "utf-8")
