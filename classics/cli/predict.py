"""`classics predict`: fit to one table, and classify the samples of another."""

import argparse
import sys
from pathlib import Path
from typing import Any

import classics as c
from classics.cli.files import check_writable, csv_text, save
from classics.cli.options import add_shared, design_of, executor, input_files, load
from classics.cli.terminal import progress_bar
from classics.study import methods
from classics.study.design import independent_units
from classics.study.notes import what_was_read
from classics.study.prediction import predict_new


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
        is_folder = out.is_dir() or not (out.exists() or out.suffix or out.resolve().suffix)
        out = out / "predictions.csv" if is_folder else out
        check_writable([out], inputs)
    data = load(options.train, options, ["transpose", "decimal", "encoding", "no_header"])
    new = c.read_table(
        options.new,
        like=data,
        drop=[*(options.drop or ()), options.label],
        transpose=options.transpose,
        decimal=options.decimal,
        encoding=options.encoding or "utf-8",
        header=not options.no_header,
    )
    design = design_of(options.train, options)
    units = independent_units(data, design)
    _say(*what_was_read(data, units), repr(new), *new.notes)

    with executor(options) as pool:
        result = predict_new(data, units, new, names, design, pool, progress_bar)
    _say(*result.notes)
    header = ["sample", "predicted", *(f"P({label})" for label in result.classes)]
    table = csv_text(header, zip(new.sample_names, result.predicted, *result.risks.T, strict=True))
    if out is None:
        sys.stdout.write(table)
    else:
        save({out: table}, inputs)
        _say(f"The predictions are in {out}")


def _say(*lines: str) -> None:
    print(*lines, sep="\n", file=sys.stderr, flush=True)
