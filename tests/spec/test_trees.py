"""How a tree is grown, and how it places cases."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

import classics as c
from classics.trees.cases import LearningSet, Sample, Settings
from classics.trees.categories import Coding
from classics.trees.growing import grow
from classics.trees.pruning import weakest_links
from classics.trees.response import Classes
from tests.definitions import trees as definition
from tests.strategies import (
    CATEGORICAL,
    any_samples,
    gaussian_samples,
    mixed_samples,
    other_units,
    random_loss,
    random_priors,
    tied_samples,
)

criteria = st.sampled_from(list(definition.IMPURITY))


def nodes_with_rows(tree, X):
    leaves = tree.apply(X)
    for _, node in tree.root_.walk():
        yield node, np.isin(leaves, [below.index for _, below in node.walk()])


def sides(split, x):
    """0 for left, 1 for right, and −1 where the split cannot tell."""
    if split.threshold is None:
        words = [f"{value:.0f}" for value in x]
        return np.select([np.isin(words, side) for side in split.levels], [0, 1], -1)
    return np.where(np.isnan(x), -1, (x < split.threshold) != split.less_goes_left)


@given(any_samples(), criteria)
def test_breadth_first_growth_gives_the_tree_of_the_recursion(sample, criterion):
    """No node depends on another at its depth, so the order of the work cannot matter."""
    X, y, _, _ = sample
    tree = c.ClassificationTree(criterion).fit(X, y)

    def nested(node):
        if node.is_leaf:
            return np.flatnonzero(tree.apply(X) == node.index).tolist()
        return node.split.feature, nested(node.left), nested(node.right)

    assert nested(tree.root_) == definition.grow(X, y, np.arange(len(y)), criterion)


@given(any_samples())
def test_running_sums_in_a_loop_over_depths_give_the_same_leaves(sample):
    """This is the library's method, still written one node at a time."""
    leaf = c.ClassificationTree().fit(sample.X, sample.y).apply(sample.X)
    ours = [np.flatnonzero(leaf == each).tolist() for each in set(leaf)]
    assert sorted(ours) == sorted(definition.leaves_breadth_first(sample.X, sample.y))


@given(mixed_samples(), criteria, st.integers(1, 3))
def test_each_split_gains_as_much_as_any_other(sample, criterion, min_leaf):
    """With weights, categories and missing values too. A leaf is a node where nothing gains."""
    X, y, _, rng = sample
    w = rng.uniform(0.1, 3, len(y))
    categorical = CATEGORICAL if min_leaf == 1 else []  # ordering the levels ignores min_leaf
    tree = c.ClassificationTree(criterion, min_leaf=min_leaf, categorical=categorical).fit(X, y, w)
    for node, rows in nodes_with_rows(tree, X):
        assert_allclose(node.counts, np.bincount(y[rows], w[rows], sample.K))
        splits = definition.all_splits(X[rows], y[rows], w[rows], criterion, categorical, min_leaf)
        best, reached = max((gain for gain, _, _ in splits), default=0), 0
        if not node.is_leaf:
            side = sides(node.split, X[:, node.split.feature])
            seen = rows & (side >= 0)
            reached = definition.gain(y[seen], w[seen], side[seen] == 0, criterion)
            assert node.split.gain == pytest.approx(reached)
        assert reached == pytest.approx(best, abs=1e-9)


@given(gaussian_samples(classes=(3, 3)))
def test_many_levels_are_still_divided_by_class(sample):
    """Past the exhaustive search, ordering by each class's share finds the pure subsets."""
    y = np.tile(sample.y, 5)
    level = 10 * y + np.arange(len(y)) % 7
    tree = c.ClassificationTree(categorical=[0]).fit(sample.rng.permutation(30)[level, None], y)
    assert tree.n_leaves_ == 3


@given(mixed_samples())
def test_surrogates_are_the_splits_that_agree_most_with_the_primary(sample):
    """They come best first, and each does better than the larger side alone."""
    X, y, _, rng = sample
    w = rng.uniform(0.1, 3, len(y))
    tree = c.ClassificationTree(categorical=[1], max_depth=2).fit(X, y, w)
    for node, rows in nodes_with_rows(tree, X):
        if node.is_leaf:
            continue
        side = sides(node.split, X[:, node.split.feature])
        placed = rows & (side >= 0)
        larger = np.bincount(side[placed], w[placed]).max()
        found = {split.feature: split.gain for split in node.surrogates}
        assert list(found.values()) == pytest.approx(sorted(found.values(), reverse=True))
        for split in node.surrogates:
            agreeing = w[placed & (sides(split, X[:, split.feature]) == side)].sum()
            assert split.gain == pytest.approx((agreeing - larger) / (w[placed].sum() - larger))
        for j in {0, 2, 3} - {node.split.feature}:
            best = definition.best_agreement(X[placed, j], side[placed] == 0, w[placed], False)
            assert found.get(j, 0) == pytest.approx(max(best, 0), abs=1e-9)


@given(mixed_samples())
def test_a_case_follows_the_first_split_that_can_place_it(sample):
    """The primary, then the surrogates, then the side that the primary sends more cases to."""
    X, y, new, _ = sample
    tree = c.ClassificationTree(categorical=CATEGORICAL).fit(X, y)
    rows = {node.index: mask for node, mask in nodes_with_rows(tree, X)}
    for x, leaf in zip(new, tree.apply(new), strict=True):
        node, steps = tree.root_, 1
        while not node.is_leaf:
            learned = sides(node.split, X[rows[node.index], node.split.feature])
            said = [sides(s, x[[s.feature]])[0] for s in [node.split, *node.surrogates]]
            said.append(np.bincount(learned[learned >= 0]).argmax())
            node, steps = (node.left, node.right)[next(s for s in said if s >= 0)], steps + 1
        assert node.index == leaf
        told = tree.explain(x).splitlines()
        assert len(told) == steps
        assert told[-1].endswith(repr(node))


@given(gaussian_samples(features=(2, 4)))
def test_importance_credits_a_feature_that_only_stands_in(sample):
    """A copy of a column never wins a tie, but agrees fully wherever it may be a surrogate."""
    X, y, new, _ = sample
    tree = c.ClassificationTree(min_leaf=2).fit(np.tile(X[:, :1], 2), y)
    gains = [node.split.gain for _, node in tree.root_.walk() if not node.is_leaf]
    assert_allclose(tree.importance_, [sum(gains)] * 2)
    assert_array_equal(
        tree.predict(np.tile(new[:, :1], 2) * [np.nan, 1]), tree.predict(new[:, [0, 0]])
    )


@given(any_samples(), st.sampled_from([None, 0.0, 0.03]))
def test_increasing_transforms_leave_the_partition_alone(sample, alpha):
    """Only the order of the values enters a split."""
    X, y, _, _ = sample
    plain, bent = (c.ClassificationTree(prune=alpha).fit(Z, y) for Z in (X, np.exp(X)))
    assert_array_equal(bent.apply(np.exp(X)), plain.apply(X))


@given(tied_samples())
def test_a_case_on_a_threshold_goes_right_in_any_units(sample):
    """Rounding may put the midpoint on either side of it, and is allowed for."""
    X, y, new, rng = sample
    scale = 10.0 ** rng.uniform(-6, 6)
    expected = c.ClassificationTree().fit(X, y).apply(new + 0.5 + 1e-6)
    assert_array_equal(
        c.ClassificationTree().fit(X * scale, y).apply((new + 0.5) * scale), expected
    )


@given(any_samples(), st.sampled_from([None, 0.0, 0.03]), criteria)
def test_weights_equal_repeated_rows_in_any_order(sample, alpha, criterion):
    """A weight of 0 removes the case, even as a neighbour for a threshold."""
    X, y, new, rng = sample
    w = rng.integers(4, size=len(y))
    w[np.unique(y, return_index=True)[1]] += 1
    rows = rng.permutation(np.arange(len(y)).repeat(w))
    tree = c.ClassificationTree(criterion, prune=alpha)
    expected = c.clone(tree).fit(X[rows], y[rows]).predict_proba(new)
    assert_allclose(tree.fit(X, y, w).predict_proba(new), expected)
    assert_allclose(tree.fit(X, y, w * 1e-7).predict_proba(new), expected)


@given(any_samples())
def test_priors_are_class_weights_and_loss_alters_them_for_splitting(sample):
    """The leaves then decide by the real priors and the loss."""
    X, y, new, rng = sample
    priors, loss = random_priors(rng, sample.K), random_loss(rng, sample.K)
    by_class = priors / np.bincount(y)
    tree = c.ClassificationTree(max_depth=2, priors=priors, loss=loss).fit(X, y)
    weighted = c.ClassificationTree(max_depth=2).fit(X, y, (by_class * loss.sum(axis=1))[y])
    assert_array_equal(tree.apply(new), weighted.apply(new))
    masses = (
        np.array([np.bincount(y, tree.apply(X) == leaf) for leaf in tree.apply(new)]) * by_class
    )
    assert_allclose(tree.predict_proba(new), masses / masses.sum(axis=1, keepdims=True))
    assert_array_equal(tree.predict(new), (masses @ loss).argmin(axis=1))


@given(gaussian_samples(), st.integers(0, 3), st.integers(2, 12))
def test_growth_stops_at_the_limits_and_no_sooner(sample, max_depth, min_split):
    """Without ties in the values, any impure node has a split that lowers the Gini index."""
    X, y, _, rng = sample
    tree = c.ClassificationTree(max_depth=max_depth, min_split=min_split)
    for _, node in tree.fit(other_units(rng, X.shape[1])(X), y).root_.walk():
        is_pure = np.count_nonzero(node.counts) == 1
        assert node.is_leaf == (is_pure or node.depth == max_depth or node.counts.sum() < min_split)


def test_with_many_classes_the_best_subset_need_not_be_a_cut_in_any_order():
    """So up to 12 levels, all subsets are tried. Of these tables several show the difference."""
    rng = np.random.default_rng(0)
    x, y = np.divmod(np.arange(8 * 6), 6)
    for w in rng.exponential(size=(12, 48)):
        tree = c.ClassificationTree(max_depth=1, categorical=[0]).fit(x[:, None], y, w)
        best = max(gain for gain, _, _ in definition.all_splits(x[:, None], y, w, categorical=[0]))
        assert tree.root_.split.gain == pytest.approx(best)


def test_tallying_few_values_grows_the_trees_that_sorting_grows(monkeypatch):
    """Both give the class weights left of each cut."""
    rng = np.random.default_rng(0)
    X, y = rng.integers(60, size=(300, 3)) * 1.0, rng.integers(2, size=300)
    X[rng.random(X.shape) < 0.1] = np.nan
    forest = c.RandomForest(100, None, min_leaf=2, random_state=0)
    tallied = forest.fit(X, y).predict_proba(X)
    monkeypatch.setattr("classics.numerics.cuts.FEW_VALUES", 0)
    assert_array_equal(forest.fit(X, y).predict_proba(X), tallied)


@given(mixed_samples(), st.integers(2, 5))
def test_a_numeric_split_beside_categories_is_the_best_cut_of_its_feature(sample, min_leaf):
    """Even where `min_leaf` bars the subsets that the order of the levels would suggest."""
    x, level = np.arange(10), np.array([2, 0, 0, 1, 1, 0, 0, 1, 1, 0])
    tree = c.ClassificationTree(min_leaf=5, categorical=[1])
    assert tree.fit(np.c_[x, level], [0, 0, 0, 1, 1, 0, 0, 1, 1, 1]).root_.split.threshold == 4.5
    tree = c.ClassificationTree(min_leaf=min_leaf, categorical=CATEGORICAL).fit(sample.X, sample.y)
    assert all(node.counts.sum() >= min_leaf for _, node in tree.root_.walk() if node.depth)


class LeastSquares(Classes):
    def __init__(self):
        super().__init__(3, lambda means: means[2] - means[1] ** 2)

    def statistics(self, y, weights):
        return np.array([weights, weights * y, weights * y**2])

    def size(self, sums):
        return sums[0]

    def prediction(self, sums):
        return sums[1] / sums[0]

    def risk(self, sums):
        return sums[2] - sums[1] ** 2 / sums[0]

    def level_scores(self, sums):
        return self.prediction(sums)[None]


@given(mixed_samples())
def test_another_response_needs_no_other_grower(sample):
    """With the sums of w, w y and w y², it grows and prunes the least-squares tree."""
    X, y, response = sample.X, sample.rng.normal(size=len(sample.y)), LeastSquares()
    cases, ones = LearningSet(X, y, Coding(c.Table(X), CATEGORICAL)), np.ones(len(y), dtype=int)
    (tree,) = grow([Sample(ones, ones, 0)], cases, Settings(response))
    gains = [0]
    for j, x in enumerate(X.T):
        seen = y[~np.isnan(x)]
        for left in definition.divisions(x[~np.isnan(x)], j in CATEGORICAL):
            sides = sum(len(side) * side.var() for side in (seen[left], seen[~left]))
            gains.append(len(seen) * seen.var() - sides)
    assert tree.splits.gain[0] == pytest.approx(max(gains))
    leaf = tree.leaves(cases.X)
    assert_allclose(tree.prediction[leaf], [y[leaf == own].mean() for own in leaf])
    alphas = [alpha for alpha, _ in weakest_links(tree, response)]
    assert alphas == sorted(alphas)
