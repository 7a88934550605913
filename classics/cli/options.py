"""The options that `compare` and `predict` share, and what they lead to."""

import argparse
import warnings
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from importlib.util import find_spec
from pathlib import Path
from typing import Any

lazy from distributed import Client

import classics as c
from classics.assessment.comparison import ERROR_METRICS
from classics.cli import datasets
from classics.cli.terminal import at_least
from classics.core.parallel import Executor
from classics.core.text import listing, suggestion
from classics.study.design import Design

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
    "no_header",
)


def add_shared(parser: argparse.ArgumentParser, splits: int) -> None:
    """How to read a table, how to compare, and where to compute."""
    add = parser.add_argument_group("reading a table").add_argument
    several: dict[str, Any] = {"nargs": "+", "action": "extend", "metavar": "COLUMN"}
    add("--label", metavar="COLUMN", help="the column of classes")
    add("--labels", type=Path, metavar="FILE", help="a sample sheet that has that column")
    add("--transpose", action="store_true", help="the features are in rows")
    add("--no-header", action="store_true", help="there is none: call the columns 1, 2, …")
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

    add = parser.add_argument_group("independent units").add_mutually_exclusive_group().add_argument
    add("--group", metavar="COLUMN", help="keep the samples of, say, one patient on one side")
    add("--independent", action="store_true", help="join no rows, even if they look related")

    add = parser.add_argument_group("comparing").add_argument
    add(
        "--metric",
        choices=ERROR_METRICS,
        help="what tunes, decides and judges (balanced_error; for a named dataset, error)",
    )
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
    if _is_named(name, options):
        if unused := [key.replace("_", "-") for key in given if key not in for_others]:
            raise ValueError(f"--{unused[0]} is for a file, and {name} is a named dataset.")
        return datasets.load(name)
    if not Path(name).is_file():
        raise ValueError(
            f"There is no file or dataset {name!r}.{suggestion(name, datasets.DATASETS)}"
        )
    if not (options.label or options.labels):
        raise ValueError("Say where the classes are, with --label COLUMN or --labels FILE.")
    header = not given.pop("no_header", False)
    data = c.read_table(name, header=header, independent=options.independent, **given)
    if len(set(data.y.tolist())) < 2:
        raise ValueError(
            f"{name} has only one class, {listing(data.y[:1])}; at least two are needed."
        )
    if len(data.y) < 6:
        raise ValueError(
            f"{name} has {len(data.y)} labelled samples, too few to learn and to test."
        )
    return data


def _is_named(name: str, options: argparse.Namespace) -> bool:
    """A file that is called like a dataset is meant only if an option says how to read it."""
    is_file = Path(name).is_file() and any(getattr(options, key) for key in TABLE_OPTIONS)
    return name in datasets.DATASETS and not is_file


def design_of(name: str, options: argparse.Namespace, **more: int) -> Design:
    """A named dataset gets the published study's settings, unless it is judged otherwise."""
    is_published = _is_named(name, options) and options.metric != "balanced_error"
    return Design(
        metric=options.metric or ("error" if is_published else "balanced_error"),
        is_published=is_published,
        splits=options.splits,
        features=options.features,
        independent=options.independent,
        seed=options.seed,
        **more,
    )


def input_files(options: argparse.Namespace, *names: str) -> list[Path]:
    """The files that are read, and so must not be written."""
    return [Path(name) for name in (*names, options.labels) if name and Path(name).is_file()]


@contextmanager
def executor(options: argparse.Namespace) -> Iterator[Executor]:
    """None, a pool of processes, or a Dask client."""
    if options.scheduler:
        if not find_spec("distributed"):
            raise ImportError('--scheduler needs an extra: pip install ".[dask]" in the checkout.')
        with Client(options.scheduler, timeout=10) as client, warnings.catch_warnings():  # type: ignore[no-untyped-call]
            warnings.filterwarnings("ignore", "Sending large graph")
            yield client
    elif options.jobs > 1:
        with c.process_pool(options.jobs) as pool:
            yield pool
    else:
        yield None
