"""The methods that the commands run, set up as in the study of Dudoit, Fridlyand and Speed."""

from collections.abc import Callable
from typing import Any

import numpy as np

import classics as c
from classics.core.text import suggestion

BASELINE = "Majority"


class Recipes:
    """Builds each method for one dataset, with all its preparation inside a pipeline."""

    def __init__(self, data: c.Dataset, features: int, may_be_incomplete: bool = False) -> None:
        self.data, self.features = data, features
        # The pipelines share these step objects, and so on each split they share their work.
        is_incomplete = may_be_incomplete or bool(data.X.levels) or bool(np.isnan(data.X).any())
        self.coding = [c.Indicators()] if data.X.levels else []
        self.steps = [*([c.Impute()] if is_incomplete else []), c.SelectFeatures(features)]

    def prepared(self, *steps: Any, drop_first: bool = False) -> c.Pipeline:
        """The steps, after the coding, imputation and selection that they need."""
        coding = [c.Indicators(drop_first=True)] if self.coding and drop_first else self.coding
        return c.Pipeline([*coding, *self.steps, *steps])

    def cart(self) -> Any:
        """It takes categories and missing values as they are, unless there must be selection."""
        tree = c.ClassificationTree(prune="min")
        return self.prepared(tree) if self.data.X.shape[1] > self.features else tree

    def knn(self) -> c.Pipeline:
        """Correlation between expression profiles, which needs three genes to mean anything."""
        candidates = list(range(1, 22, 2))
        by_profile = self.data.is_expression and self.features > 2
        model: Any = c.KNN(candidates, "correlation" if by_profile else "euclidean")
        if self.data.groups is not None:  # leave-one-out would find each sample's replicate
            model = c.Tuned(model, {"k": candidates}, folds=3)
        return self.prepared(model) if by_profile else self.prepared(c.Standardize(), model)


METHODS: dict[str, Callable[[Recipes], Any]] = {
    "FLDA": lambda r: r.prepared(c.FisherLDA()),
    "LDA": lambda r: r.prepared(c.LDA(priors="equal")),
    "QDA": lambda r: r.prepared(c.QDA(priors="equal"), drop_first=True),
    "DLDA": lambda r: r.prepared(c.DLDA(priors="equal")),
    "DQDA": lambda r: r.prepared(c.DQDA(priors="equal")),
    "kNN": Recipes.knn,
    "CART": Recipes.cart,
    "Bagging": lambda r: r.prepared(c.Bagging(n_estimators=50)),
    "Boosting": lambda r: r.prepared(c.AdaBoost(c.ClassificationTree(), 50, resample=True)),
    "Forest": lambda r: r.prepared(c.RandomForest()),
    "Lasso": lambda r: r.prepared(c.LogisticRegressionCV()),
    "SVM": lambda r: r.prepared(c.SVM()),
    "Network": lambda r: r.prepared(c.NeuralNetwork()),
    BASELINE: lambda r: c.Majority(),
}
QUICK = [name for name in METHODS if name not in ("Lasso", "Network")]


def chosen_methods(words: list[str] | None) -> list[str]:
    """The names that `--methods` asks for, in any case, separated by commas or spaces."""
    known = {name.lower(): [name] for name in METHODS} | {"all": list(METHODS)}
    known["fisherlda"] = ["FLDA"]
    names = []
    for word in " ".join(words or QUICK).replace(",", " ").split():
        if word.lower() not in known:
            raise ValueError(
                f"There is no method {word!r}.{suggestion(word, METHODS)} "
                f"The methods are {', '.join(METHODS)}; 'all' runs them all."
            )
        names += known[word.lower()]
    if not names:
        raise ValueError(f"--methods needs one or more of {', '.join(METHODS)}.")
    return list(dict.fromkeys(names))


def build(names: list[str], data: c.Dataset, features: int) -> dict[str, Any]:
    """The named methods, unfitted."""
    recipes = Recipes(data, features)
    return {name: METHODS[name](recipes) for name in names}
