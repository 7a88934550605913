"""`classics predict`: fit to one table, and classify the samples of another."""

import argparse
import sys
from pathlib import Path
from typing import Any

import numpy as np

import classics as c
from classics.cli import methods
from classics.cli.files import check_not_inputs, csv_text, save
from classics.cli.options import add_shared, executor, input_files, load, what_was_read
from classics.cli.study import ranked
from classics.cli.terminal import progress_bar
from classics.core.checks import collected_warnings, encode
from classics.core.refit import refit
from classics.core.text import listing
from classics.numerics.arrays import Array


def register(commands: Any) -> None:
    """Add the command and its options."""
    parser = commands.add_parser("predict", help="classify new samples")
    add = parser.add_argument
    add("train", help="a file with labels, or a dataset that `classics data` lists")
    add("new", help="a file with the same features, in any order")
    add(
        "--method",
        "--methods",
        nargs="+",
        metavar="NAME",
        help="the one to use, or some to choose from",
    )
    add("--out", type=Path, metavar="FILE", help="a .csv file or a folder (standard output)")
    add_shared(parser, splits=30)
    parser.set_defaults(run=run)


def run(options: argparse.Namespace) -> None:
    """The table goes to a file or to standard output, and all else to standard error."""
    names, out = methods.chosen_methods(options.method), options.out
    inputs = input_files(options, options.train, options.new)
    if out is not None:
        out = out if out.is_file() or (out.suffix and not out.is_dir()) else out / "predictions.csv"
        check_not_inputs([out], inputs)
    reading = {
        "transpose": options.transpose,
        "decimal": options.decimal,
        "encoding": options.encoding or "utf-8",
    }
    data = load(options.train, options, for_others=reading)
    new = c.read_table(
        options.new, like=data, drop=[*(options.drop or ()), options.label], **reading
    )
    groups = c.with_duplicates(data.X, data.groups)
    _say(*what_was_read(data, groups), repr(new), *new.notes, *_what_is_unknown(data, new))

    name = names[0] if len(names) == 1 else _best(names, data, groups, options)
    estimator = methods.METHODS[name](
        methods.Recipes(data, options.features, may_be_incomplete=True)
    )
    classes, y = encode(data.y)
    with collected_warnings() as messages:
        model = refit(estimator, data.X, y, classes, options.seed, groups)
    _say(f"{name} is fitted to all {len(y)} samples.", *dict.fromkeys(messages))
    header, columns = ["sample", "predicted"], [new.sample_names, model.predict(new.X)]
    if hasattr(model, "predict_proba"):
        header += [f"P({label})" for label in classes]
        columns += list(model.predict_proba(new.X).T)
    table = csv_text(header, zip(*columns, strict=True))
    if out is None:
        sys.stdout.write(table)
    else:
        save({out: table}, inputs)
        _say(f"The predictions are in {out}")


def _best(names: list[str], data: c.Dataset, groups: Array, options: argparse.Namespace) -> str:
    estimators, bar = methods.build(names, data, options.features), progress_bar("choosing")
    with executor(options) as pool, collected_warnings():
        result = c.compare(
            estimators, data.X, data.y, options.splits, 1 / 3, groups, options.seed, pool, bar
        )
    best = ranked(result)[0]
    _say(
        f"{best} did best over {options.splits} splits, with an error of "
        f"{result[best].mean():.1%}. That is optimistic: `classics compare` gives the error to "
        "expect."
    )
    return best


def _what_is_unknown(data: c.Dataset, new: c.Dataset) -> list[str]:
    notes = [
        f"{new.X.labels[j]!r} has the new value(s) {listing(unseen)}, which count as missing."
        for j, levels in new.X.levels.items()
        if (unseen := sorted(set(levels) - set(data.X.levels[j])))
    ]
    if missing := np.count_nonzero(np.isnan(new.X)):
        notes.append(f"{missing:,} value(s) of the new samples are missing.")
    if blank := np.array(new.sample_names)[np.isnan(new.X).all(axis=1)].tolist():
        notes.append(f"Beware: {listing(blank)} has no value at all, so its class is a guess.")
    return notes


def _say(*lines: str) -> None:
    print(*lines, sep="\n", file=sys.stderr, flush=True)
