"""AdaBoost: each round refits a learner to all the cases, with more weight on those it missed.

Start with the weights w_i = 1/N. For m = 1, …, M, fit G_m with those weights, and then

    err = Σ_i w_i I(G_m(x_i) ≠ y_i)
    α_m = log((1 − err) / err) + log(K − 1)
    w_i ← w_i exp(α_m I(G_m(x_i) ≠ y_i)),  scaled to sum to 1

The classifier is the weighted vote G(x) = argmax_k Σ_m α_m I(G_m(x) = k).

With classes ±1 that is the sign of Σ_m α_m G_m(x).

For K = 2 classes this is AdaBoost.M1 (Algorithm 10.1 of Hastie, Tibshirani and Friedman), which
lowers the exponential loss one term at a time. The term log(K − 1) makes it SAMME: Stagewise
Additive Modelling with a Multi-class Exponential loss. A learner need only beat guessing.

Definition: tests/definitions/ensembles.py. Properties: tests/spec/test_boosting.py.
"""

from collections.abc import Iterator
from itertools import accumulate, islice
from typing import Any, NamedTuple, Self

import numpy as np

from classics.core.checks import as_vector, as_weights, check_count, encode_as, warn
from classics.core.decision import normalised
from classics.core.estimator import takes
from classics.core.models import ProbabilisticClassifier
from classics.core.splits import generator, seeds
from classics.core.text import sections, text_table
from classics.ensembles.by_products import vote_margins
from classics.ensembles.costs import take_costs
from classics.ensembles.members import Learner, each_decision, group_numbers
from classics.ensembles.quick_trees import before_pickling
from classics.ensembles.resamples import Resample
from classics.numerics.arrays import TIE, Array, Data, Seed
from classics.trees.classifier import ClassificationTree


class Round(NamedTuple):
    """One learner, and what became of it."""

    G: Any
    miss: Array  # (N,): I(G(x_i) ≠ y_i)
    err: float
    alpha: float


def boost(learner: Learner, y: Array, K: int, given: Array) -> Iterator[Round]:
    """The rounds, for as long as they are asked for. The `given` weights are all 1 by default."""
    w, votes_so_far = given / given.sum(), 0.0
    while True:
        G = learner.fit_weighted(given.sum() * w)  # the weights N w
        miss = learner.training_predictions(G) != y
        err = w @ miss
        if err == 0 or not beats_guessing(err, K):
            break
        alpha = vote_for(err, K)
        yield Round(G, miss, err, alpha)
        w, votes_so_far = reweighted(w, alpha, miss), votes_so_far + alpha

    if err == 0:  # α would be ∞, so let it outvote all the others
        yield Round(G, miss, err, alpha=1 + votes_so_far)
    elif votes_so_far == 0:  # a useless first learner is kept, with no vote, for want of another
        yield Round(G, miss, err, alpha=0.0)


def vote_for(err: float, K: int) -> float:
    """α, for a learner with this weighted error."""
    return np.log((1 - err) / err) + np.log(K - 1)


def reweighted(w: Array, alpha: float, miss: Array) -> Array:
    """Under these weights the last learner is as bad as guessing, so the next must do otherwise."""
    w = w * np.exp(alpha * miss)
    return np.maximum(w / w.sum(), 1e-200 * (w > 0))  # none may underflow to 0


def beats_guessing(err: float, K: int) -> bool:
    """Whether the error is below that of a random class, by more than rounding."""
    return err < (1 - 1 / K) * (1 - TIE)


def boost_by_resampling(
    learner: Learner, y: Array, K: int, given: Array, rng: np.random.Generator
) -> Iterator[Round]:
    """Breiman's variant: fit to N cases drawn by w. A perfect or useless round only resets w."""
    w = start = given / given.sum()
    N = np.count_nonzero(given)
    while True:
        G = learner.fit(Resample(rows=rng.choice(len(y), size=N, p=w)))
        miss = learner.training_predictions(G) != y
        err = w @ miss
        counted = err or 1 / (2 * N)  # a perfect learner votes as if it missed half a case
        alpha = vote_for(counted, K) if beats_guessing(err, K) else 0.0
        yield Round(G, miss, err, alpha)
        w = reweighted(w, alpha, miss) if err > 0 and alpha > 0 else start


class AdaBoost(ProbabilisticClassifier):
    """The weighted vote of up to M = `n_estimators` copies of `estimator`, by default a stump.

    With `resample`, each copy gets cases drawn by the weights, so it need not take weights.
    Each copy gets its own seed, and a tree breaks ties between features at random.
    `fit` checks the cases, numbers the classes from 0 and calls `_learn`. `predict_proba` is
    `_probabilities`, shares of the vote that are not calibrated, and `predict` takes the largest.
    After `fit`, for each round: `estimators_` (G_m), `errors_`, `weights_` (α_m), `error_bounds_`.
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
        rng = generator(self.random_state)
        learner, given = self._set_up(X, y, sample_weight, groups, rng)
        M, K = check_count(self.n_estimators, "n_estimators"), len(self.classes_)
        if self.resample:
            rounds = boost_by_resampling(learner, y, K, given, rng)
        else:
            rounds = boost(learner, y, K, given)
        self.estimators_, misses, errors, alphas = map(list, zip(*islice(rounds, M), strict=True))
        self.errors_, self.weights_ = np.array(errors), np.array(alphas)

        start = given / given.sum()
        self.error_bounds_ = np.array(list(error_bounds(alphas, misses, start)))
        self._class_shares = np.bincount(y, start)
        if not any(alphas):
            warn("No learner did better than chance: AdaBoost predicts the class of most weight.")

    def _probabilities(self, X: Array) -> Array:
        votes: Any = sum(self._ballots(X))  # (K, n): Σ_m α_m I(G_m(x_i) = k)
        return self._shares(votes)

    def _ballots(self, X: Array) -> Iterator[Array]:
        """For each round, (K, n): α_m I(G_m(x_i) = k)."""
        k = np.arange(len(self.classes_))[:, None]
        decisions = each_decision(self.estimators_, self._named(X), self.classes_)
        for alpha, G_of_x in zip(self.weights_, decisions, strict=True):
            yield alpha * (G_of_x == k)

    def _shares(self, votes: Array) -> Array:
        """(n, K), with rows that sum to 1. Before any vote is cast, the starting class weights."""
        return normalised(votes.T if votes.any() else votes.T + self._class_shares)

    def _set_up(
        self, X: Array, y: Array, sample_weight: Data, groups: Data, rng: np.random.Generator
    ) -> tuple[Learner, Array]:
        """The learner, stripped of any priors and loss, and starting weights that stand for those.

        A case's weight is multiplied by its class's prior ÷ share, and its row sum of the loss.
        """
        given = as_weights(sample_weight, len(y))
        member, costs = take_costs(self._member, np.bincount(y, given), self.classes_)
        if not (self.resample or takes(member, "sample_weight")):
            raise ValueError(f"{self._member!r} takes no case weights, so use resample=True.")
        cost_of_mistakes = 1 if costs.loss is None else costs.loss.sum(axis=1)
        weights = given * (costs.prior_over_share * cost_of_mistakes)[y]
        self._head = f"{self._member!r}, by {'resampling' if self.resample else 'reweighting'}"
        group, (seed,) = group_numbers(groups, len(y)), seeds(rng, 1)
        learner = Learner(member, self._named(X), y, self.classes_, group, seed)
        return learner, weights * (given.sum() / weights.sum())

    def staged_predict_proba(self, X: Data) -> Iterator[Array]:
        """The shares of the vote after each round."""
        return map(self._shares, accumulate(self._ballots(self._new_cases(X))))

    def staged_predict(self, X: Data) -> Iterator[Array]:
        """The predictions after each round."""
        return (self.classes_[shares.argmax(axis=1)] for shares in self.staged_predict_proba(X))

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
        M, columns = len(self.weights_), (self.errors_, self.weights_, self.error_bounds_)
        shown = sorted({*range(min(M, 5)), *range(0, M, (M + 4) // 5), M - 1})
        rows = [[m + 1, *(f"{column[m]:.4f}" for column in columns)] for m in shown]
        table = text_table(["round", "weighted error", "vote", "bound on training error"], rows)
        return sections(f"AdaBoost: {M} rounds of {self._head}", table)


def error_bounds(alphas: list[float], misses: list[Array], start: Array) -> Iterator[float]:
    """After each round, the mean of exp(votes against a case − half of all votes), or 1 if less.

    A misclassified case has at least half the votes against it, so this bounds the training
    error, under the starting weights. For two classes it is the exponential loss. With many it may
    stay at 1, and say nothing.
    """
    for exponent in accumulate(a * (miss - 0.5) for a, miss in zip(alphas, misses, strict=True)):
        yield min(start @ np.exp(np.minimum(exponent, 700)), 1.0)  # exp overflows at 710
