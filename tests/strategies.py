"""Two kinds of data for Hypothesis: well conditioned on purpose, and full of ties."""

from typing import NamedTuple

import numpy as np
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays


class Sample(NamedTuple):
    X: np.ndarray
    y: np.ndarray  # every class from 0 to K − 1 occurs
    new: np.ndarray  # cases to predict
    rng: np.random.Generator  # for whatever else the test must draw

    @property
    def K(self):
        return self.y.max() + 1


CATEGORICAL = [1, 3]
generators = st.integers(0, 2**32 - 1).map(np.random.default_rng)


@st.composite
def gaussian_samples(draw, classes=(2, 4), features=(1, 5), spare=(4, 12)):
    """Overlapping classes of unequal size, each with at least p + 4 cases."""
    K, p = draw(st.integers(*classes)), draw(st.integers(*features))
    sizes = [p + draw(st.integers(*spare)) for _ in range(K)]
    rng = draw(generators)
    y = rng.permutation(np.repeat(np.arange(K), sizes))
    mixing = invertible(rng, p)
    X = (rng.normal(size=(len(y), p)) + rng.normal(size=(K, p))[y]) @ mixing
    return Sample(X, y, 1.5 * rng.normal(size=(8, p)) @ mixing, rng)


@st.composite
def wide_samples(draw, classes=(2, 3)):
    """More features than cases."""
    K, rng = draw(st.integers(*classes)), draw(generators)
    y = rng.permutation(np.repeat(np.arange(K), [draw(st.integers(3, 6)) for _ in range(K)]))
    p = len(y) + draw(st.integers(1, 20))
    X = rng.normal(size=(len(y), p)) + 0.5 * rng.normal(size=(K, p))[y]
    return Sample(X, y, rng.normal(size=(8, p)), rng)


@st.composite
def tied_samples(draw, classes=(2, 3), features=(1, 4), cases=(4, 20)):
    """Small whole numbers: duplicate rows, constant columns, classes of one."""
    K, p, n = (draw(st.integers(*span)) for span in (classes, features, cases))
    X = draw(arrays(float, (n + 6, p), elements=st.integers(0, 3), fill=st.nothing()))
    X[:, draw(arrays(bool, p)) & draw(arrays(bool, p))] = 1.0
    y = np.append(np.arange(K), draw(arrays(int, n - K, elements=st.integers(0, K - 1))))
    return Sample(X[:n], y, X[n:], draw(generators))


@st.composite
def mixed_samples(draw, classes=(2, 3)):
    """Related columns with ties and missing values. Those in CATEGORICAL stand for categories."""
    K, n, rng = draw(st.integers(*classes)), draw(st.integers(8, 30)), draw(generators)
    y = np.append(np.arange(K), rng.integers(K, size=n + 6 - K))
    X = np.round(y[:, None] + rng.normal(size=(n + 6, 1)) + rng.normal(size=(n + 6, 4)))
    X[:, CATEGORICAL] = X[:, CATEGORICAL] * 3 % 5
    X[rng.random(X.shape) < draw(st.sampled_from([0, 0.1, 0.3]))] = np.nan
    return Sample(X[:n], y[:n], X[n:], rng)


def any_samples(**sizes):
    return st.one_of(gaussian_samples(**sizes), tied_samples(**sizes))


def invertible(rng, p):
    """A random matrix with condition number at most 4."""
    left, right = (np.linalg.qr(rng.normal(size=(p, p)))[0] for _ in range(2))
    return left * rng.uniform(0.5, 2, p) @ right


def random_priors(rng, K):
    return rng.dirichlet(np.full(K, 5))


def random_loss(rng, K):
    return rng.uniform(0.5, 5, (K, K)) * (1 - np.eye(K))


def other_units(rng, p):
    """A function that gives each column another unit, from 1e-6 to 1e6, and another zero."""
    scales, shifts = 10.0 ** rng.uniform(-6, 6, p), rng.uniform(-100, 100, p)
    return lambda X: (X + shifts) * scales
