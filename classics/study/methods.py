"""The methods of a study, each set to tune itself and to decide by the study's criterion.

The balanced error is the error that there would be if the classes were equally common. So a
method meets it with equal priors, and meets the plain error with the priors of the table.
"""

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from classics.core.models import Majority
from classics.core.text import suggestion
from classics.data.dataset import Dataset
from classics.discriminant.diagonal import DLDA, DQDA
from classics.discriminant.fisher import FisherLDA
from classics.discriminant.lda import LDA
from classics.discriminant.qda import QDA
from classics.ensembles.adaboost import AdaBoost
from classics.ensembles.bagging import Bagging
from classics.ensembles.forest import RandomForest
from classics.linear.validated import LogisticRegressionCV
from classics.neighbors.knn import KNN
from classics.nonlinear.network import NeuralNetwork
from classics.nonlinear.svm import SVM
from classics.preprocessing.imputation import Impute
from classics.preprocessing.indicators import Indicators
from classics.preprocessing.pipeline import Pipeline
from classics.preprocessing.scaling import Standardize
from classics.preprocessing.selection import SelectFeatures
from classics.study.balancing import Balanced
from classics.study.design import Design
from classics.trees.classifier import ClassificationTree

BASELINE = "Majority"


class Recipes:
    """Builds each method for one dataset, with all its preparation inside a pipeline."""

    def __init__(self, data: Dataset, design: Design, may_be_incomplete: bool = False) -> None:
        self.data, self.design = data, design
        self.priors = "equal" if design.metric == "balanced_error" else None
        self.gaussian_priors = "equal" if design.is_published else self.priors
        # The pipelines share these step objects, and so on each split they share their work.
        is_incomplete = may_be_incomplete or bool(data.X.levels) or bool(np.isnan(data.X).any())
        self.coding = [Indicators()] if data.X.levels else []
        self.steps = [*([Impute()] if is_incomplete else []), SelectFeatures(design.features)]

    def prepared(self, *steps: Any, drop_first: bool = False) -> Pipeline:
        """The steps, after the coding, imputation and selection that they need."""
        coding = [Indicators(drop_first=True)] if self.coding and drop_first else self.coding
        return Pipeline([*coding, *self.steps, *steps])

    def balanced(self, model: Any) -> Pipeline:
        """For a model that takes no priors."""
        return self.prepared(Balanced(model) if self.priors else model)

    def fisher(self) -> Pipeline:
        """Fisher's rule takes the classes as equally common. With their shares it is LDA."""
        return self.prepared(FisherLDA() if self.gaussian_priors else LDA())

    def knn(self) -> Pipeline:
        """Correlation between expression profiles, which needs three genes to mean anything."""
        candidates = list(range(1, 22, 2))
        if self.data.is_expression and self.design.features > 2:
            return self.prepared(KNN(candidates, "correlation", self.priors))
        return self.prepared(Standardize(), KNN(candidates, "euclidean", self.priors))

    def cart(self) -> Any:
        """It takes categories and missing values as they are, unless there must be selection."""
        tree = ClassificationTree(prune="min", priors=self.priors)
        return self.prepared(tree) if self.data.X.shape[1] > self.design.features else tree

    def boosting(self) -> Pipeline:
        """Full trees ignore class weights, so those go to trees just deep enough for K leaves."""
        if not self.priors:
            return self.prepared(AdaBoost(ClassificationTree(), 50, resample=True))
        depth = math.ceil(math.log2(len(np.unique(self.data.y))))
        return self.balanced(AdaBoost(ClassificationTree(max_depth=depth), 50))

    def lasso(self) -> Pipeline:
        """Under balancing weights, misclassification is the balanced error."""
        if self.design.is_published:
            return self.prepared(LogisticRegressionCV())
        return self.balanced(LogisticRegressionCV(measure="misclassification"))


METHODS: dict[str, Callable[[Recipes], Any]] = {
    "FLDA": Recipes.fisher,
    "LDA": lambda r: r.prepared(LDA(priors=r.gaussian_priors)),
    "QDA": lambda r: r.prepared(QDA(priors=r.gaussian_priors), drop_first=True),
    "DLDA": lambda r: r.prepared(DLDA(priors=r.gaussian_priors)),
    "DQDA": lambda r: r.prepared(DQDA(priors=r.gaussian_priors)),
    "kNN": Recipes.knn,
    "CART": Recipes.cart,
    "Bagging": lambda r: r.prepared(Bagging(ClassificationTree(priors=r.priors), 50)),
    "Boosting": Recipes.boosting,
    "Forest": lambda r: r.prepared(RandomForest(priors=r.priors)),
    "Lasso": Recipes.lasso,
    "SVM": lambda r: r.prepared(SVM(priors=r.priors)),
    "Network": lambda r: r.balanced(NeuralNetwork()),
    BASELINE: lambda r: Majority(),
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


def build(names: list[str], data: Dataset, design: Design) -> dict[str, Any]:
    """The named methods, unfitted."""
    recipes = Recipes(data, design)
    return {name: METHODS[name](recipes) for name in names}
