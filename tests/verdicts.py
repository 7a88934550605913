"""How often the verdict of `classics compare` claims a signal, on noise and on a real one.

python -m tests.verdicts [--tables N] [--methods NAME ...] [--metric M] [--jobs N] [WORD]

Each table is studied as the command would, on the 20 splits that its verdict rests on.
"""

import argparse
from functools import partial

import numpy as np

import classics as c
from classics.core.parallel import run_tasks
from classics.study.design import Design, independent_units
from classics.study.methods import chosen_methods
from classics.study.study import run_study


def gaussian(n, p, events, shift=0.0):
    def draw(rng):
        X, y = rng.normal(size=(n, p)), 1 * (np.arange(n) < events)
        X[:, 0] += shift * y
        return X, y, None

    return draw


def grouped(count, size, one_label_each=True, shift=0.0):
    """The samples of a group lie close together. Otherwise, it has its own share of events."""

    def draw(rng):
        g = np.arange(count).repeat(size if np.ndim(size) == 0 else np.resize(size, count))
        X = rng.normal(size=(count, 5))[g] + 0.3 * rng.normal(size=(len(g), 5))
        y = g % 2 if one_label_each else 1 * (rng.random(len(g)) < rng.beta(2, 2, count)[g])
        X[:, 0] += shift * y
        return X, y, g

    return draw


def categorical(rng):
    levels = dict.fromkeys(range(6), ("a", "b", "c"))
    return c.Table(rng.integers(3, size=(200, 6)), None, levels), rng.random(200) < 0.3, None


def three_classes(rng):
    return rng.normal(size=(90, 5)), np.repeat([0, 1, 2], [50, 30, 10]), None


def in_pairs(rng):
    X, y, _ = gaussian(300, 5, 30, shift=1.4)(rng)
    return X, y, rng.permutation(300) // 2


NOISE = {
    "Balanced, 100 × 5": gaussian(100, 5, 50),
    "Small, 20 × 2": gaussian(20, 2, 10),
    "One feature, 100 × 1": gaussian(100, 1, 50),
    "30 events in 300 × 5": gaussian(300, 5, 30),
    "5 events in 100 × 5": gaussian(100, 5, 5),
    "Three classes, 90 × 5": three_classes,
    "Wide, 40 × 1,000": gaussian(40, 1000, 20),
    "Tall, 1,000 × 3": gaussian(1000, 3, 300),
    "Categorical, 200 × 6": categorical,
    "10 groups of 20": grouped(10, 20),
    "60 groups of 3": grouped(60, 3),
    "20 groups of 1 to 30": grouped(20, [1, 2, 4, 10, 30]),
    "12 groups of 15, each of both classes": grouped(12, 15, one_label_each=False),
}
SIGNAL = {
    "30 events in 300 × 5, AUC 0.84": gaussian(300, 5, 30, shift=1.4),
    "The same, in 150 groups": in_pairs,
    "Balanced, 100 × 5, AUC 0.76": gaussian(100, 5, 50, shift=1.0),
}


def claims(draw, methods, design, seed):
    X, y, groups = draw(np.random.default_rng(seed))
    data = c.Dataset(X if isinstance(X, c.Table) else c.Table(X), y, "table", groups=groups)
    return run_study(data, independent_units(data, design), methods, design).predictable


def _claims_by_name(name, *arguments):
    return claims((NOISE | SIGNAL)[name], *arguments)


def main():
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("word", nargs="?", default="", help="only the designs with this word")
    parser.add_argument("--tables", type=int, default=100)
    parser.add_argument("--methods", nargs="+")
    parser.add_argument("--metric", default="balanced_error")
    parser.add_argument("--jobs", type=int, default=1)
    options = parser.parse_args()
    design, methods = Design(options.metric, splits=20), chosen_methods(options.methods)
    with c.process_pool(options.jobs) as pool:
        for name in NOISE | SIGNAL:
            if options.word in name:
                work = partial(_claims_by_name, name, methods, design)
                claimed = sum(run_tasks(work, range(options.tables), pool))
                print(f"| {name} | {claimed} of {options.tables} |", flush=True)


if __name__ == "__main__":
    main()
