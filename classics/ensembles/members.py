"""Making, fitting and asking the members of an ensemble, which may be any classifier."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from classics.core.checks import as_vector, encode
from classics.core.decision import Loss, Priors, normalised
from classics.core.estimator import clone, is_estimator
from classics.core.models import ProbabilisticClassifier, is_classifier
from classics.core.refit import all_probabilities, own_folds, predicted_codes, refit
from classics.core.table import Table
from classics.numerics.arrays import Array, Data
from classics.trees.classifier import ClassificationTree, add_surrogates
from classics.trees.nodes import class_counts
from classics.trees.together import leaves_together, were_fitted_together


def member_template(estimator: Any) -> Any:
    """A copy to make members from: each gets its own seed, and its trees break ties at random.

    Otherwise the earliest of equally good features would take all their importance.
    """
    if not (is_estimator(estimator) and hasattr(estimator, "predict") and is_classifier(estimator)):
        raise ValueError(f"estimator must be a classifier, such as DLDA(), not {estimator!r}.")
    if getattr(estimator, "_is_pairwise", False):
        raise ValueError("Precomputed distances or kernels cannot be resampled. Pass the features.")
    template, wanted = clone(estimator), {"random_ties": True, "random_state": None}
    names = {key: key.rpartition("__")[2] for key in template.get_params()}
    return template.set_params(**{k: wanted[name] for k, name in names.items() if name in wanted})


def without_priors_and_loss(template: Any) -> tuple[Any, Priors, Loss]:
    """A copy without them, and the priors and loss that it had, or that its last step had.

    A classifier that gives no probabilities keeps its own.
    """
    params, taken = template.get_params(), {"priors": None, "loss": None}
    plain = clone(template)
    for key, value in params.items():
        step, _, name = key.rpartition("__")
        is_own = isinstance(params.get(step, template), ProbabilisticClassifier)
        if name in taken and value is not None and is_own and "estimator__" not in key:
            taken[name] = value
            plain.set_params(**{key: None})
    return plain, taken["priors"], taken["loss"]


def as_units(groups: Data, n: int) -> Array:
    """Each case's group as a number from 0. Without groups, each case is its own."""
    return np.arange(n) if groups is None else encode(as_vector(groups, n, "groups"))[1]


def fit_member(
    template: Any,
    X: Table,
    y: Array,
    classes: Array,
    source: Array,
    unit: Array,
    seed: int,
    **options: Any,
) -> Any:
    """A copy of the template, fitted to resampled cases.

    `source` is the original row of each, and `unit` the group of each original row. A member that
    cross-validates keeps a unit in one fold, so it is never tested on copies of what it learned.
    """
    given = {key: np.asarray(f)[source] for key, f in own_folds(template).items() if np.ndim(f)}
    template = clone(template).set_params(**given) if given else template
    return refit(template, X, y, classes, seed, unit[source], **options)


def each_decision(
    members: Sequence[Any], X: Table, classes: Array, rows: Sequence[Array]
) -> Iterator[Array]:
    """For each member in turn, the class that it gives its own rows of X."""
    if were_fitted_together(members):
        for tree, leaves in zip(members, each_leaf(members, X, rows), strict=True):
            yield tree._tree.prediction.take(leaves)
    else:
        for member, some in zip(members, rows, strict=True):
            yield predicted_codes(member, X[some], classes) if len(some) else some


def each_probability(
    members: Sequence[Any], X: Table, classes: Array, rows: Sequence[Array]
) -> Iterator[Array]:
    """For each member in turn, (rows, K) probabilities, under no priors but the class shares."""
    if were_fitted_together(members):
        for tree, leaves in zip(members, each_leaf(members, X, rows), strict=True):
            counts = tree._tree.sums.take(leaves, axis=0)
            yield counts / (counts @ np.ones(len(classes)))[:, None]
        return
    for member, some in zip(members, rows, strict=True):
        shares = np.zeros((len(some), len(classes)))
        if len(some) and isinstance(member, ClassificationTree):  # it may have kept its priors
            counts = class_counts(member, member.apply(X[some]))
            shares[:, classes.searchsorted(member.classes_)] = normalised(counts)
        elif len(some):
            shares = all_probabilities(member, X[some], classes)
        yield shares


def each_leaf(members: Sequence[Any], X: Table, rows: Sequence[Array]) -> Iterator[Array]:
    """For each member in turn, the leaves that its own rows of X reach."""
    if were_fitted_together(members):
        return leaves_together(members, np.asarray(X), rows)
    trees = as_trees(members, "Proximities")
    return (tree.apply(X[some]) for tree, some in zip(trees, rows, strict=True))


def all_rows(members: Sequence[Any], X: Array) -> list[Array]:
    """The `rows` that ask every member about every case."""
    return [np.arange(len(X))] * len(members)


def as_trees(members: Sequence[Any], what: str) -> Sequence[ClassificationTree]:
    """The members, for something that only trees can give."""
    if not all(isinstance(member, ClassificationTree) for member in members):
        raise ValueError(f"{what} need members that are all classification trees.")
    return members


def before_pickling(members: Sequence[Any]) -> None:
    """Each tree finds its surrogates when it is pickled. That is quicker done together."""
    if were_fitted_together(members):
        add_surrogates(members)
