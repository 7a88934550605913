"""Trees, forests and boosting. The loss is the error on new cases."""

from sklearn.ensemble import AdaBoostClassifier, BaggingClassifier, RandomForestClassifier
from sklearn.tree import DecisionTreeClassifier

import classics as c
from tests.benchmarks.harness import Peer, fit_job

RPART = """library(rpart); d <- data.frame(X, y = factor(y))
run <- function() rpart(y ~ ., d, control = list(minsplit = 2, minbucket = 1, cp = 0, xval = %d,
                                                 maxcompete = 0, maxsurrogate = 0))
loss <- function(fit) mean(predict(%s, data.frame(new), type = "class") != truth)"""
AT_MINIMUM = 'prune(fit, fit$cptable[which.min(fit$cptable[, "xerror"]), "CP"])'
RANGER = """library(ranger)
run <- function() ranger(x = X, y = factor(y), num.trees = %d, num.threads = 1, oob.error = FALSE,
                         verbose = FALSE)
loss <- function(fit) mean(predict(fit, new, num.threads = 1)$predictions != truth)"""
RANDOM_FOREST = """suppressMessages(library(randomForest))
run <- function() randomForest(X, factor(y), ntree = %d)
loss <- function(fit) mean(predict(fit, new) != truth)"""


def jobs():
    for shape in [(5000, 50), (50_000, 20)]:
        rpart = Peer("rpart", [RPART % (0, "fit")])
        yield fit_job("Tree fit", c.ClassificationTree(), DecisionTreeClassifier(), shape, [rpart])
    rpart = Peer("rpart", [RPART % (10, AT_MINIMUM)])
    pruned = c.ClassificationTree(prune="min", random_state=0)
    yield fit_job("Tree pruned by 10-fold CV", pruned, None, (5000, 50), [rpart])

    for shape, trees in [
        ((145, 5, 3), 500),
        ((72, 3571, 3), 500),
        ((569, 30), 500),
        ((5000, 50), 100),
        ((50_000, 20), 20),
        ((5000, 50, 8), 100),
    ]:
        in_r = Peer("ranger or randomForest", [RANGER % trees, RANDOM_FOREST % trees])
        name = f"Forest fit, {trees} trees" + ", 8 classes" * (shape[-1] == 8)
        ours, theirs = c.RandomForest(trees, random_state=0), RandomForestClassifier(trees)
        yield fit_job(name, ours, theirs, shape, [in_r])

    ours, theirs = c.Bagging(None, 50, random_state=0), BaggingClassifier(None, 50)
    yield fit_job("Bagging fit, 50 trees", ours, theirs, (569, 30))
    for shape in [(72, 3571, 3), (569, 30), (20_000, 20)]:
        ours, theirs = c.AdaBoost(random_state=0), AdaBoostClassifier(n_estimators=100)
        yield fit_job("AdaBoost fit, 100 stumps", ours, theirs, shape)
