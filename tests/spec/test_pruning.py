"""Weakest-link pruning, and its cross-validation."""

from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

import classics as c
from tests.definitions.trees import all_subtrees
from tests.strategies import (
    any_samples,
    gaussian_samples,
    mixed_samples,
    random_loss,
    random_priors,
)


def cost_parts(tree, loss):
    leaves = [node for _, node in tree.root_.walk() if node.is_leaf]
    return sum(min(leaf.counts @ loss) for leaf in leaves), len(leaves)


@given(any_samples(), st.booleans())
def test_the_pruned_tree_is_the_smallest_of_least_cost_among_all_subtrees(sample, asymmetric):
    """At every α of the path, between them, and beyond."""
    X, y, _, rng = sample
    loss = random_loss(rng, sample.K) if asymmetric else 1 - np.eye(sample.K)
    full = c.ClassificationTree(max_depth=4, loss=loss).fit(X, y)
    subtrees, path = all_subtrees(full.root_, loss), full.pruning_path_
    for alpha in [*path.alpha, *(0.99 * path.alpha), 10.0]:
        least = min(risk / len(y) + alpha * leaves for risk, leaves in subtrees)
        best = [(n, risk) for risk, n in subtrees if risk / len(y) + alpha * n < least + 1e-12]
        tree = c.clone(full).set_params(prune=alpha).fit(X, y)
        assert cost_parts(tree, loss)[::-1] == pytest.approx(min(best))
        row = np.argmax(path.alpha <= alpha)
        assert (path.n_leaves[row], path.risk[row] * len(y)) == pytest.approx(min(best))


@given(st.one_of(any_samples(), mixed_samples()))
def test_pruned_subtrees_are_nested(sample):
    """Cases that share a leaf still share one at any higher α."""
    X, y, _, _ = sample
    path = c.ClassificationTree().fit(X, y).pruning_path_
    assert (path.n_leaves[0], path.alpha[-1]) == (1, 0)
    assert (np.diff(path.n_leaves) > 0).all()
    assert_allclose(-np.diff(path.risk) / np.diff(path.n_leaves), path.alpha[:-1])
    leaves = [c.ClassificationTree(prune=alpha).fit(X, y).apply(X) for alpha in path.alpha]
    for coarse, fine in pairwise(leaves):
        assert len(set(zip(coarse, fine, strict=True))) == len(set(fine))


@given(gaussian_samples(spare=(6, 10)), st.booleans(), st.booleans())
def test_built_in_cross_validation_equals_the_explicit_loop(sample, elaborate, incomplete):
    """Each subtree is stood for by the geometric mean of the ends of its range of α."""
    X, y, _, rng = sample
    n, K = len(y), sample.K
    X = np.where(rng.random(X.shape) < 0.1 * incomplete, np.nan, X)
    folds = np.argsort(np.argsort(y, kind="stable")) % 3
    w, loss, priors = np.ones(n), 1 - np.eye(K), None
    if elaborate:
        w, loss, priors = rng.uniform(0.5, 2, n), random_loss(rng, K), random_priors(rng, K)
    tree = c.ClassificationTree(priors=priors, loss=loss, folds=folds, max_depth=3)
    path = tree.fit(X, y, w).pruning_path_
    factor = np.ones(K) if priors is None else priors * w.sum() / np.bincount(y, w)
    for row, alpha in enumerate([1e9, *np.sqrt(path.alpha[1:] * path.alpha[:-1])]):
        losses = np.empty(n)
        for test in (folds == v for v in range(3)):
            tree.set_params(prune=alpha).fit(X[~test], y[~test], w[~test])
            losses[test] = loss[y[test], tree.predict(X[test])] * factor[y[test]]
        mean = np.average(losses, weights=w)
        assert path.cv_risk[row] == pytest.approx(mean)
        variance = np.average((losses - mean) ** 2, weights=w)
        assert path.cv_se[row] == pytest.approx(np.sqrt(variance / max(w.sum(), n)), abs=1e-7)


@given(any_samples())
def test_the_rules_take_the_smallest_tree_at_the_minimum_or_within_a_standard_error(sample):
    """So the second is never the larger."""
    X, y, new, _ = sample
    least, cautious = (
        c.ClassificationTree(prune=r, random_state=1).fit(X, y) for r in ("min", "1se")
    )
    path = least.pruning_path_
    best = path.cv_risk.argmin()
    assert least.n_leaves_ == path.n_leaves[best]
    within = path.cv_risk <= path.cv_risk[best] + path.cv_se[best] + 1e-12
    assert cautious.n_leaves_ == path.n_leaves[within].min()
    same = c.ClassificationTree(prune=cautious.alpha_).fit(X, y)
    assert_array_equal(cautious.predict_proba(new), same.predict_proba(new))


def test_a_whole_branch_can_be_weaker_than_each_of_its_twigs():
    """Here the root goes at 1.25 errors a leaf. Judging splits one at a time gives 1."""
    y = [int(digit) for digit in "0000110100011100"]
    path = c.ClassificationTree().fit(np.arange(16)[:, None], y).pruning_path_
    assert 16 * path.alpha[0] == pytest.approx(1.25)
