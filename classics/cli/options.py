"""The options that `compare` and `predict` share, and what they lead to."""

import argparse
import warnings
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np

import classics as c
from classics.cli import datasets
from classics.cli.terminal import at_least
from classics.core.parallel import Executor
from classics.core.text import listing, suggestion

TABLE_OPTIONS = (
    "label",
    "labels",
    "transpose",
    "group",
    "drop",
    "keep",
    "categorical",
    "decimal",
    "encoding",
)


def add_shared(parser: argparse.ArgumentParser, splits: int) -> None:
    """How to read a table, how to compare, and where to compute."""
    add = parser.add_argument_group("reading a table").add_argument
    several: dict[str, Any] = {"nargs": "+", "action": "extend", "metavar": "COLUMN"}
    add("--label", metavar="COLUMN", help="the column of classes")
    add("--labels", type=Path, metavar="FILE", help="a sample sheet that has that column")
    add("--transpose", action="store_true", help="the features are in rows")
    add("--group", metavar="COLUMN", help="keep the samples of, say, one patient on one side")
    add("--drop", help="columns to ignore", **several)
    add("--keep", help="features that look like identifiers", **several)
    add("--categorical", help="features whose numbers stand for categories", **several)
    add(
        "--decimal",
        choices=".,",
        metavar="MARK",
        help="'.' or ',', where the file leaves it in doubt",
    )
    add("--encoding", help="such as cp1252 or utf-16 (utf-8)")

    add = parser.add_argument_group("comparing").add_argument
    add(
        "--splits",
        type=at_least(1),
        default=splits,
        metavar="N",
        help=f"random 2:1 splits ({splits})",
    )
    add("--features", type=at_least(1), default=40, metavar="N", help="features to select (40)")
    add("--seed", type=at_least(0), default=0, metavar="N", help="seed of all that is random (0)")
    add = parser.add_mutually_exclusive_group().add_argument
    add("--jobs", type=at_least(1), default=1, metavar="N", help="processes to use (1)")
    add("--scheduler", metavar="ADDRESS", help="run on the Dask cluster with this scheduler")


def load(name: str, options: argparse.Namespace, for_others: Collection[str] = ()) -> c.Dataset:
    """A dataset by name, or a file, with two classes or more. `for_others` may be left unused."""
    given = {key: value for key in TABLE_OPTIONS if (value := getattr(options, key))}
    if name in datasets.DATASETS and not (given and Path(name).is_file()):
        if unused := [key for key in given if key not in for_others]:
            raise ValueError(f"--{unused[0]} is for a file, and {name} is a named dataset.")
        return datasets.load(name)
    if not Path(name).is_file():
        raise ValueError(
            f"There is no file or dataset {name!r}.{suggestion(name, datasets.DATASETS)}"
        )
    if not (options.label or options.labels):
        raise ValueError("Say where the classes are, with --label COLUMN or --labels FILE.")
    data = c.read_table(name, **given)
    if len(set(data.y.tolist())) < 2:
        raise ValueError(
            f"{name} has only one class, {listing(data.y[:1])}; at least two are needed."
        )
    if len(data.y) < 6:
        raise ValueError(
            f"{name} has {len(data.y)} labelled samples, too few to learn and to test."
        )
    return data


def input_files(options: argparse.Namespace, *names: str) -> list[Path]:
    """The files that are read, and so must not be written."""
    return [Path(name) for name in (*names, options.labels) if name and Path(name).is_file()]


def what_was_read(data: c.Dataset, groups: Any) -> list[str]:
    """Sentences about the data, for the user to check before trusting any result."""
    notes, names = [repr(data), *data.notes], data.X.labels
    if data.X.levels:
        notes.append(f"Categorical: {listing(names[list(data.X.levels)], 8)}.")
    if missing := np.count_nonzero(np.isnan(data.X)):
        notes.append(f"{missing:,} value(s) are missing, and are dealt with inside each split.")
    if (count := groups.max() + 1) < len(groups):
        why = (
            "Samples of one group, and identical rows,"
            if data.groups is not None
            else "Identical rows"
        )
        notes.append(f"{why} stay together, which leaves {count} independent units.")
    if len(data.y) >= 20 and (copies := _copies_of_the_label(data)):
        notes.append(
            f"Beware: {listing(copies)} only restates the classes. If so by design, use --drop."
        )
    return notes


def _copies_of_the_label(data: c.Dataset) -> list[str]:
    _, first, y = np.unique(data.y, return_index=True, return_inverse=True)
    X = np.asarray(data.X)
    alike = np.flatnonzero(
        (X[:20] == X[first[y[:20]]]).all(axis=0) & (X[first] != X[0]).any(axis=0)
    )
    return [data.X.labels[j] for j in alike if (X[:, j] == X[first[y], j]).all()]


@contextmanager
def executor(options: argparse.Namespace) -> Iterator[Executor]:
    """None, a pool of processes, or a Dask client."""
    if options.scheduler:
        try:
            from distributed import Client
        except ImportError:
            raise ImportError(
                '--scheduler needs an extra: pip install ".[dask]" in the checkout.'
            ) from None
        with Client(options.scheduler, timeout=10) as client, warnings.catch_warnings():  # type: ignore[no-untyped-call]
            warnings.filterwarnings("ignore", "Sending large graph")
            yield client
    elif options.jobs > 1:
        with c.process_pool(options.jobs) as pool:
            yield pool
    else:
        yield None
