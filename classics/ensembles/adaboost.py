"""AdaBoost: each round fits a learner to the cases that the earlier ones got wrong.

This is SAMME, which for two classes is Freund and Schapire's AdaBoost.M1. A learner with
weighted error e gets the vote

    α = log((1 − e) / e) + log(K − 1)

and the weights of its mistakes are multiplied by exp α. Under the new weights it is exactly
as good as guessing, so the next learner has to find something new.

Definition: tests/definitions/ensembles.py. Properties: tests/spec/test_boosting.py.
"""

import inspect
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any, NamedTuple, Self

import numpy as np

from classics.core.checks import as_vector, as_weights, check_count, encode_as, warn
from classics.core.decision import bayes_decision, normalised
from classics.core.models import ProbabilisticClassifier
from classics.core.refit import predicted_codes
from classics.core.splits import generator, seeds
from classics.core.table import Table
from classics.core.text import sections, text_table
from classics.ensembles.committee import (
    Committee,
    TreeCommittee,
    fit_member,
    is_plain_tree,
    member_template,
)
from classics.ensembles.out_of_bag import vote_margins
from classics.numerics.arrays import TIE, Array, Data, Seed, capped_exp
from classics.trees.classifier import ClassificationTree
from classics.trees.growing import Settings, grow
from classics.trees.ranks import LearningSet
from classics.trees.rules import cells_of
from classics.trees.structure import Grown, Trees, together

# (copies of each case, their weights or None, generator) to (learner, its class for each case)
Learn = Callable[[Array, Array | None, Any], tuple[Any, Array]]


class Round(NamedTuple):
    """One learner and what became of it."""

    learner: Any
    error: float
    vote: float
    bound: float


def boost(
    learn: Learn, y: Array, start: Array, K: int, rounds: int, resample: bool, seed: int
) -> list[Round]:
    """The rounds, by reweighting the cases or by drawing them in proportion to their weights."""
    n, rng = len(y), generator(seed)
    weights = start
    deficit = np.zeros(n)  # each case's wrong votes less half of all votes
    done: list[Round] = []
    for _ in range(rounds):
        if resample:
            learner, said = learn(rng.multinomial(n, weights), None, rng)
        else:
            learner, said = learn(np.ones(n, dtype=int), n * weights, rng)
        wrong = said != y
        error = float(weights @ wrong)
        is_perfect, is_useless = error == 0, error >= (1 - 1 / K) * (1 - TIE)

        if is_useless:
            vote = 0.0
        elif is_perfect and not resample:
            vote = 1 + sum(each.vote for each in done)  # it outvotes all the others
        else:
            e = 1 / (2 * n) if is_perfect else error
            vote = float(np.log((1 - e) / e) + np.log(K - 1))
        deficit += vote * (wrong - 0.5)
        if resample or not is_useless or not done:
            done.append(Round(learner, error, vote, start @ capped_exp(deficit.copy(), 700)))

        if not (is_perfect or is_useless):
            weights = np.maximum(np.where(wrong, weights * np.exp(vote), weights), 1e-200 * start)
            weights /= weights.sum()
        elif resample:
            weights = start
        else:
            break
    return done


class AdaBoost(ProbabilisticClassifier):
    """A weighted vote of up to `n_estimators` learners, by default trees of one split.

    By reweighting, the learner must take `sample_weight`. A perfect one ends the boosting
    and decides alone, and one no better than chance ends it. With `resample` any classifier
    will do, and either kind of round only resets the weights.

    `predict_proba` gives shares of the vote, which are not calibrated probabilities.
    After `fit`, for each round: `estimators_`, `errors_` (weighted), `weights_` (the votes α)
    and `error_bounds_`. A misclassified case has at least half the votes against it, so the
    training error is at most the mean of exp(wrong votes − half of all votes). For two
    classes by reweighting, that is Π 2 √(e (1 − e)).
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

    @property
    def _member(self) -> Any:
        return ClassificationTree(max_depth=1) if self.estimator is None else self.estimator

    @property
    def _accepts_missing(self) -> bool:  # type: ignore[override]
        return getattr(self._member, "_accepts_missing", True)

    def fit(self, X: Data, y: Data = None, sample_weight: Data = None) -> Self:
        """Boost, starting from these case weights, or else from equal ones."""
        return self._fit(X, y, sample_weight)

    def _learn(self, X: Array, y: Array, sample_weight: Data) -> None:
        start = as_weights(sample_weight, len(y))
        start = start / start.sum()
        template, table, classes = member_template(self._member), self._named(X), self.classes_
        if not self.resample and "sample_weight" not in inspect.signature(template.fit).parameters:
            raise ValueError(f"{self._member!r} takes no case weights, so use resample=True.")
        size, rng = check_count(self.n_estimators, "n_estimators"), generator(self.random_state)
        run = partial(
            boost,
            y=y,
            start=start,
            K=len(classes),
            rounds=size,
            resample=self.resample,
            seed=seeds(rng, 1)[0],
        )
        if is_plain_tree(template):
            data, settings = template._prepare(table, y, classes, np.ones(len(y)))
            rounds = run(partial(_grow_tree, data, settings, data.needs_surrogates(data.X)))
            regrow = partial(_regrow, partial(run, partial(_grow_tree, data, settings, True)))
            grown = Grown(together([each.learner for each in rounds]), regrow)
            self._committee: Committee = TreeCommittee(grown, data, table, template)
        else:
            rounds = run(partial(_fit_model, template, table, y, classes))
            self._committee = Committee([each.learner for each in rounds], table, classes)
        self.errors_, self.weights_, bounds = np.array([each[1:] for each in rounds]).T
        self.error_bounds_, self._shares = np.minimum(bounds, 1), np.bincount(y, start)
        if not self.weights_.any():
            warn("No learner did better than chance, so AdaBoost predicts the commonest class.")

    def _as_shares(self, votes: Array) -> Array:
        return normalised(votes if votes.any() else votes + self._shares)

    def _probabilities(self, X: Array) -> Array:
        return self._as_shares(self._committee.votes(X, self.weights_))

    def staged_predict_proba(self, X: Data) -> Iterator[Array]:
        """The shares of the vote after each round."""
        cases = self._new_cases(X)
        cases, case = self._committee.prepared(cases), np.arange(len(cases))
        votes = np.zeros((len(case), len(self.classes_)))
        for b, vote in enumerate(self.weights_):
            votes[case, self._committee.decide(cases, np.full(len(case), b), case)] += vote
            yield self._as_shares(votes)

    def staged_predict(self, X: Data) -> Iterator[Array]:
        """The predictions after each round."""
        return (self.classes_[bayes_decision(shares)] for shares in self.staged_predict_proba(X))

    def margins(self, X: Data, y: Data) -> Array:
        """The true class's share of the vote less its strongest rival's: from −1 to 1."""
        shares = self.predict_proba(X)
        return vote_margins(shares, encode_as(as_vector(y, len(shares)), self.classes_)[1])

    @property
    def estimators_(self) -> list[Any]:
        """The fitted learners."""
        self._require_fit()
        return self._committee.models

    def _describe(self) -> str:
        size, how = len(self.weights_), "resampling" if self.resample else "reweighting"
        shown = sorted({*range(min(size, 5)), *range(0, size, -(-size // 5)), size - 1})
        columns = (self.errors_, self.weights_, self.error_bounds_)
        rows = [[b + 1, *(f"{column[b]:.4f}" for column in columns)] for b in shown]
        return sections(
            f"AdaBoost: {size} rounds of {self._member!r}, by {how}",
            text_table(["round", "weighted error", "vote", "bound on training error"], rows),
        )


def _fit_model(
    template: Any,
    X: Table,
    y: Array,
    classes: Array,
    copies: Array,
    weights: Array | None,
    rng: Any,
) -> tuple[Any, Array]:
    rows = np.arange(len(y)).repeat(copies)
    options = {} if weights is None else {"sample_weight": weights}
    (seed,) = seeds(rng, 1)
    model = fit_member(template, X[rows], y[rows], rows, classes, seed, **options)
    return model, predicted_codes(model, X, classes)


def _grow_tree(
    data: LearningSet,
    settings: Settings,
    surrogates: bool,
    copies: Array,
    weights: Array | None,
    rng: Any,
) -> tuple[Trees, Array]:
    weights = data.weights if weights is None else weights
    tree, case = grow(data, copies[None], weights, settings, rng, surrogates), np.arange(data.n)
    return tree, tree.decisions.take(tree.descend(0 * case, case, cells_of(data.X)))


def _regrow(run: Callable[[], list[Round]]) -> Trees:
    return together([each.learner for each in run()])
