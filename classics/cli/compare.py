"""`classics compare`: every method on the same random splits of one dataset."""

import argparse
import json
import shlex
import textwrap
from pathlib import Path
from typing import Any

from classics.cli.files import check_writable, save
from classics.cli.options import add_shared, design_of, executor, input_files, load
from classics.cli.report import FILES, report_files
from classics.cli.terminal import at_least, progress_bar
from classics.core.text import sections
from classics.study import methods
from classics.study.design import independent_units
from classics.study.notes import what_was_read
from classics.study.study import run_study


def register(commands: Any) -> None:
    """Add the command and its options."""
    parser = commands.add_parser(
        "compare",
        help="compare the methods on a dataset or on your own table",
        description="Fit each method to two thirds of the samples and test it on the rest, "
        "over many random splits. All preparation and selection happen inside each split.",
    )
    add = parser.add_argument
    add("data", help="a file, or a dataset that `classics data` lists")
    add("--out", type=Path, default="classics-results", metavar="DIR", help="where to save results")
    add("--methods", nargs="+", metavar="NAME", help=f"'all', or of {', '.join(methods.METHODS)}")
    add(
        "--nested",
        type=at_least(0),
        default=20,
        metavar="N",
        help="splits on which to nest the choice of method (20)",
    )
    add(
        "--permutations",
        type=at_least(0),
        default=0,
        metavar="N",
        help="shuffles of the labels to test against",
    )
    add("--json", action="store_true", help="print only JSON")
    add_shared(parser, splits=150)
    parser.set_defaults(run=run)


def run(options: argparse.Namespace) -> None:
    """Say what was read, compare, print the finding, and save the report."""
    names, inputs = methods.chosen_methods(options.methods), input_files(options, options.data)
    check_writable([options.out / name for name in FILES], inputs)
    data = load(options.data, options)
    design = design_of(
        options.data, options, nested=options.nested, permutations=options.permutations
    )
    units = independent_units(data, design)
    if not options.json:
        print(*what_was_read(data, units), design, "", sep="\n", flush=True)

    with executor(options) as pool:
        study = run_study(data, units, names, design, pool, progress_bar)
    files = report_files(study, _command(options))
    save({options.out / name: content for name, content in files.items()}, inputs)
    if options.json:
        print(json.dumps(study.as_json()))
    else:
        finding = textwrap.fill(" ".join(study.finding()), 100)
        saved = f"The report is {options.out / 'report.html'}"
        print(sections(study.result.summary(), "\n".join(study.cautions), finding, saved))


def _command(options: argparse.Namespace) -> str:
    """The line that gives the same results again."""
    has_seed = any(word.startswith("--seed") for word in options.words)
    seed = [] if has_seed else ["--seed", str(options.seed)]
    return shlex.join(["classics", *options.words, *seed])
