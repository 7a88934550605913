"""AdaBoost: each round fits a learner to the cases that the earlier ones got wrong.

This is SAMME, which for two classes is Freund and Schapire's AdaBoost.M1. A learner with
weighted error e gets the vote

    α = log((1 − e) / e) + log(K − 1)

and the weights of its mistakes are multiplied by exp α. Under the new weights it is exactly
as good as guessing, so the next learner has to find something new.

Definition: tests/definitions/ensembles.py. Properties: tests/spec/test_boosting.py.
"""

from collections.abc import Iterator
from itertools import islice
from typing import Any, NamedTuple, Self

import numpy as np

from classics.core.checks import as_vector, as_weights, check_count, encode_as, warn
from classics.core.decision import bayes_decision, checked_loss, class_priors, normalised
from classics.core.estimator import takes
from classics.core.models import ProbabilisticClassifier
from classics.core.splits import generator
from classics.core.text import sections, text_table
from classics.ensembles.learner import Learner
from classics.ensembles.members import (
    all_rows,
    as_units,
    before_pickling,
    each_decision,
    member_template,
    without_priors_and_loss,
)
from classics.ensembles.out_of_bag import vote_margins
from classics.numerics.arrays import TIE, Array, Data, Seed
from classics.trees.classifier import ClassificationTree
from classics.trees.priors import loss_factors, prior_factors


class Round(NamedTuple):
    """One learner and what became of it."""

    model: Any
    is_wrong: Array  # for each case
    error: float
    vote: float


def boost_by_reweighting(learner: Learner, y: Array, weights: Array, K: int) -> Iterator[Round]:
    """The rounds, until a learner is perfect or no better than guessing. The weights sum to 1."""
    all_votes = 0.0
    while True:
        model, said = learner.fit_to_weights(weights)
        is_wrong = said != y
        error = float(weights @ is_wrong)
        if error == 0 or is_guessing(error, K):
            break
        vote = vote_for(error, K)
        yield Round(model, is_wrong, error, vote)
        weights = reweighted(weights, is_wrong, vote)
        all_votes += vote

    if error == 0:  # a perfect learner outvotes all the others
        yield Round(model, is_wrong, error, 1 + all_votes)
    elif all_votes == 0:  # a useless one is kept, without a vote, only if there is no other
        yield Round(model, is_wrong, error, 0.0)


def vote_for(error: float, K: int) -> float:
    """α"""
    return float(np.log((1 - error) / error) + np.log(K - 1))


def reweighted(weights: Array, is_wrong: Array, vote: float) -> Array:
    """The weights of the mistakes times exp α, and then all scaled to sum to 1."""
    weights = np.where(is_wrong, weights * np.exp(vote), weights)
    weights = np.maximum(weights, 1e-200 * (weights > 0))  # none may underflow to 0
    return weights / weights.sum()


def is_guessing(error: float, K: int) -> bool:
    """Whether an error is no better than that of a random class."""
    return error >= (1 - 1 / K) * (1 - TIE)


def boost_by_resampling(learner: Learner, y: Array, start: Array, K: int) -> Iterator[Round]:
    """The same with cases drawn by their weights. A perfect or useless learner resets those."""
    weights = start
    while True:
        model, said = learner.fit_to_draws(weights)
        is_wrong = said != y
        error = float(weights @ is_wrong)
        if is_guessing(error, K):
            vote, weights = 0.0, start
        elif error == 0:  # it votes as if it had made half a mistake
            vote, weights = vote_for(1 / (2 * len(y)), K), start
        else:
            vote = vote_for(error, K)
            weights = reweighted(weights, is_wrong, vote)
        yield Round(model, is_wrong, error, vote)


class AdaBoost(ProbabilisticClassifier):
    """A weighted vote of up to `n_estimators` learners, by default trees of one split.

    By reweighting, the learner must take `sample_weight`. With `resample` any classifier will do.
    If the learner has `priors` or a `loss`, they become the starting weights of the classes.

    `predict_proba` gives shares of the vote, which are not calibrated probabilities.
    After `fit`, for each round: `estimators_`, `errors_` (weighted), `weights_` (the votes α)
    and `error_bounds_` (on the training error).
    """

    _accepts_categories = True

    def __init__(
        self,
        estimator: Any = None,
        n_estimators: int = 100,
        resample: bool = False,
        random_state: Seed = None,
    ) -> None:
        self.estimator = estimator
        self.n_estimators = n_estimators
        self.resample = resample
        self.random_state = random_state

    def fit(self, X: Data, y: Data = None, sample_weight: Data = None, groups: Data = None) -> Self:
        """Boost from these case weights. A learner that cross-validates is told the `groups`."""
        return self._fit(X, y, sample_weight, groups)

    def _learn(self, X: Array, y: Array, sample_weight: Data, groups: Data) -> None:
        template, priors, loss = without_priors_and_loss(member_template(self._member))
        if not (self.resample or takes(template, "sample_weight")):
            raise ValueError(f"{self._member!r} takes no case weights, so use resample=True.")
        given = as_weights(sample_weight, len(y))
        weights = starting_weights(given, y, self.classes_, priors, loss)
        unit, rng = as_units(groups, len(y)), generator(self.random_state)
        learner = Learner(template, self._named(X), y, self.classes_, unit, given.sum(), rng)

        boost = boost_by_resampling if self.resample else boost_by_reweighting
        most_rounds = check_count(self.n_estimators, "n_estimators")
        rounds = list(islice(boost(learner, y, weights, len(self.classes_)), most_rounds))

        self.estimators_ = [each.model for each in rounds]
        self.errors_ = np.array([each.error for each in rounds])
        self.weights_ = np.array([each.vote for each in rounds])
        self.error_bounds_ = np.array(list(error_bounds(rounds, weights)))
        self._class_shares = np.bincount(y, weights)
        if not self.weights_.any():
            warn("No learner did better than chance, so AdaBoost predicts the commonest class.")

    def _running_votes(self, X: Array) -> Iterator[Array]:
        """(n, K) after each round, in one array: the sum of α over the learners for each class."""
        votes, one_hot = np.zeros((len(X), len(self.classes_))), np.eye(len(self.classes_))
        members = self.estimators_
        decisions = each_decision(members, self._named(X), self.classes_, all_rows(members, X))
        for said, alpha in zip(decisions, self.weights_, strict=True):
            votes += (alpha * one_hot).take(said, axis=0)
            yield votes

    def _probabilities(self, X: Array) -> Array:
        *_, votes = self._running_votes(X)
        return self._as_shares(votes)

    def _as_shares(self, votes: Array) -> Array:
        return normalised(votes if votes.any() else votes + self._class_shares)

    def staged_predict_proba(self, X: Data) -> Iterator[Array]:
        """The shares of the vote after each round."""
        return map(self._as_shares, self._running_votes(self._new_cases(X)))

    def staged_predict(self, X: Data) -> Iterator[Array]:
        """The predictions after each round."""
        return (self.classes_[bayes_decision(shares)] for shares in self.staged_predict_proba(X))

    def margins(self, X: Data, y: Data) -> Array:
        """The true class's share of the vote less its strongest rival's: from −1 to 1."""
        shares = self.predict_proba(X)
        return vote_margins(shares, encode_as(as_vector(y, len(shares)), self.classes_)[1])

    @property
    def _member(self) -> Any:
        return ClassificationTree(max_depth=1) if self.estimator is None else self.estimator

    @property
    def _accepts_missing(self) -> bool:  # type: ignore[override]
        return getattr(self._member, "_accepts_missing", True)

    def __getstate__(self) -> dict[str, Any]:
        if self._is_fitted:
            before_pickling(self.estimators_)
        return super().__getstate__()

    def _describe(self) -> str:
        size, how = len(self.weights_), "resampling" if self.resample else "reweighting"
        shown = sorted({*range(min(size, 5)), *range(0, size, -(-size // 5)), size - 1})
        columns = (self.errors_, self.weights_, self.error_bounds_)
        rows = [[b + 1, *(f"{column[b]:.4f}" for column in columns)] for b in shown]
        return sections(
            f"AdaBoost: {size} rounds of {self._member!r}, by {how}",
            text_table(["round", "weighted error", "vote", "bound on training error"], rows),
        )


def starting_weights(given: Array, y: Array, classes: Array, priors: Any, loss: Any) -> Array:
    """Weights that sum to 1, in which each class has its prior times the cost of its mistakes.

    Left with the learner, priors and loss would undo each round's reweighting.
    """
    weights, counts = given, np.bincount(y, given)
    if priors is not None:
        weights = weights * prior_factors(class_priors(priors, classes, counts), counts)[y]
    if (costs := checked_loss(loss, classes)) is not None:
        weights = weights * loss_factors(costs, counts)[y]
    return weights / weights.sum()


def error_bounds(rounds: list[Round], start: Array) -> Iterator[float]:
    """After each round, the mean of exp(votes against a case − half of all votes), at most 1.

    A misclassified case has at least half the votes against it, so this bounds the training
    error. For two classes by reweighting, it is Π 2 √(e (1 − e)).
    """
    deficit = np.zeros(len(start))
    for each in rounds:
        deficit += each.vote * (each.is_wrong - 0.5)
        yield min(start @ np.exp(np.minimum(deficit, 700)), 1.0)
