"""Priors π and a loss matrix L in an ensemble. Without them, nothing here has any effect.

Left with the members they would fail: no loss can sway the pure leaves of a bagged tree, and
priors would undo each round of boosting's reweighting. So the ensemble takes them over.
"""

from typing import Any, NamedTuple

import numpy as np

from classics.core.decision import checked_loss, class_priors
from classics.core.models import ProbabilisticClassifier
from classics.ensembles.members import member_from
from classics.ensembles.quick_trees import is_tree
from classics.numerics.arrays import Array, ratio


class Costs(NamedTuple):
    """What the classes are worth."""

    prior_over_share: Array  # (K,): π_k / (n_k / n)
    loss: Array | None  # (K, K)

    @property
    def favour_no_class(self) -> bool:
        """Whether the priors are the class shares, and all mistakes cost the same."""
        mistakes = 1 - np.eye(len(self.prior_over_share))
        is_even = self.loss is None or np.allclose(self.loss / self.loss.max(), mistakes)
        return is_even and np.allclose(self.prior_over_share, 1)


def take_costs(estimator: Any, counts: Array, classes: Array) -> tuple[Any, Costs]:
    """A member without priors and loss, and those that it or its last step had."""
    member = member_from(estimator)
    params = member.get_params()
    taken: dict[str, Any] = {}
    for key, value in params.items():
        step, _, name = key.rpartition("__")
        can_give_them_up = isinstance(params.get(step, member), ProbabilisticClassifier)
        is_given = name in ("priors", "loss") and value is not None and "estimator__" not in key
        if is_given and can_give_them_up:
            taken[name] = value
            member.set_params(**{key: None})
    priors, shares = class_priors(taken.get("priors"), classes, counts), counts / counts.sum()
    return member, Costs(ratio(priors, shares), checked_loss(taken.get("loss"), classes))


def costs_for_vote(estimator: Any, y: Array, classes: Array) -> tuple[Any, Costs]:
    """The same, but a tree is still pruned by them, or it would lose a rare class's leaves."""
    member, costs = take_costs(estimator, np.bincount(y), classes)
    keeps_them = is_tree(member) and member.prune is not None and not costs.favour_no_class
    return member_from(estimator) if keeps_them else member, costs
