"""What fitted discriminants show: boundaries, named scores and summaries. Nothing here predicts."""

from collections.abc import Callable
from typing import Any

import numpy as np

from classics.core.checks import find_class
from classics.core.decision import loss_matrix
from classics.core.table import Table, find_columns
from classics.core.text import listing, matrix_table, named_numbers, sections
from classics.discriminant.degenerate import is_perfect
from classics.numerics.arrays import Array, Data


def flat_boundary(
    model: Any, first: Any, second: Any, times_inverse: Callable[[Array], Array]
) -> tuple[Array, float]:
    """The plane w·x + c = 0 between two classes that share a covariance Σ: w = Σ⁻¹ (μ_1 − μ_2).

    With equal priors it passes through the midpoint of the means. Priors and losses shift it,
    and never turn it.
    """
    model._require_fit()
    a, b = find_class(first, model.classes_), find_class(second, model.classes_)
    stakes = model.priors_ * _cost_of_missing(loss_matrix(model.loss_, len(model.classes_)))
    if stakes[a] == 0 or stakes[b] == 0:
        raise ValueError("A class of prior or loss 0 is never predicted: it has no boundary.")
    w = times_inverse(model.means_[a] - model.means_[b])
    midpoint = (model.means_[a] + model.means_[b]) / 2
    return w, float(np.log(stakes[a] / stakes[b]) - w @ midpoint)


def _cost_of_missing(loss: Array) -> Array:
    K = len(loss)
    regrets = (loss - loss.diagonal()[:, None])[~np.eye(K, dtype=bool)].reshape(K, K - 1)
    if (regrets != regrets[:, :1]).any() or (regrets < 0).any():
        raise ValueError(
            "Under this loss the boundaries are curved. They are flat when the cost of a "
            "mistake depends only on the true class."
        )
    return regrets[:, 0]


def wanted_columns(model: Any, features: Data) -> list[int]:
    """The positions of a fitted model's features, given by name or number; None is all."""
    model._require_fit()
    wanted = range(model.n_features_in_) if features is None else features
    return find_columns(wanted, model.feature_names_)


def score_names(model: Any) -> list[str]:
    """LD1, LD2, …"""
    return [f"LD{d + 1}" for d in range(model.scaling_.shape[1])]


def named_scores(model: Any, scores: Array) -> Array:
    """Discriminant scores, with names if the features had names."""
    return scores if model._names is None else Table(scores, score_names(model))


def describe_groups(model: Any) -> str:
    """The priors and the means."""
    return sections(
        "Prior probabilities of groups:\n" + named_numbers(model.priors_, model.classes_),
        "Group means:\n" + matrix_table(model.means_, model.classes_, model.feature_names_),
    )


def describe_diagonal(model: Any, variances: Array, rows: Any) -> str:
    """The groups, and a row of standard deviations for each of `rows`."""
    table = matrix_table(np.sqrt(variances), rows, model.feature_names_)
    return sections(describe_groups(model), f"Standard deviations within groups:\n{table}")


def describe_lda(model: Any, variances: Array) -> str:
    """As R's MASS prints it, with a word on anything degenerate."""
    names, p = score_names(model), model.n_features_in_
    scaling = matrix_table(model.scaling_, model.feature_names_, names)
    trace = named_numbers(model.proportion_of_trace_.round(4), names)
    perfect = listing(model.feature_names_[is_perfect(variances, model.means_)])
    return sections(
        describe_groups(model),
        f"Coefficients of linear discriminants:\n{scaling}" if names else "",
        f"Proportion of trace:\n{trace}" if len(names) > 1 else "",
        f"The covariance of the {p} features has rank {model.rank_}." if model.rank_ < p else "",
        f"Constant within classes, and so decisive: {perfect}." if perfect else "",
    )


def describe_fisher(model: Any, mean_scores: Array) -> str:
    """The discriminants, and where the class means lie on them."""
    scaling = matrix_table(model.scaling_, model.feature_names_, score_names(model))
    means = matrix_table(mean_scores, model.classes_, score_names(model))
    return sections(
        f"Coefficients of linear discriminants:\n{scaling}",
        f"Group means on the discriminants:\n{means}",
    )
