"""`classics compare`: every method on the same random splits of one dataset."""

import argparse
import json
import shlex
import textwrap
from pathlib import Path
from typing import Any

import classics as c
from classics.cli import methods
from classics.cli.files import check_not_inputs, save
from classics.cli.options import add_shared, executor, input_files, load, what_was_read
from classics.cli.report import FILES, report_files
from classics.cli.study import Study, ranked
from classics.cli.terminal import at_least, progress_bar
from classics.core.checks import collected_warnings
from classics.core.text import sections
from classics.numerics.arrays import Array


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
    check_not_inputs([options.out / name for name in FILES], inputs)
    data = load(options.data, options)
    options.out.mkdir(parents=True, exist_ok=True)
    groups = c.with_duplicates(data.X, data.groups)
    notes = what_was_read(data, groups)
    design = (
        f"{options.splits} random 2:1 splits, with up to {options.features} features selected in "
        "each learning set."
    )
    if not options.json:
        print(*notes, design, "", sep="\n", flush=True)

    study = _study(data, groups, [*names, methods.BASELINE], notes, options)
    has_seed = any(word.startswith("--seed") for word in options.words)
    command = shlex.join(
        ["classics", *options.words, *([] if has_seed else ["--seed", str(options.seed)])]
    )
    save(
        {
            options.out / name: content
            for name, content in report_files(study, design, command).items()
        },
        inputs,
    )
    if options.json:
        print(json.dumps(study.as_json()))
    else:
        finding = textwrap.fill(" ".join(study.finding()), 100)
        saved = f"The report is {options.out / 'report.html'}"
        print(sections(study.result.summary(), "\n".join(study.cautions), finding, saved))


def _study(
    data: c.Dataset, groups: Array, names: list[str], notes: list[str], options: argparse.Namespace
) -> Study:
    estimators, nested, test = methods.build(names, data, options.features), None, None
    with executor(options) as pool, collected_warnings() as messages:
        shared = {"groups": groups, "random_state": options.seed, "executor": pool}
        result = c.compare(
            estimators, data.X, data.y, options.splits, progress=progress_bar("splits"), **shared
        )
        rivals = {name: estimators[name] for name in names if name in ranked(result)}
        shared["n_splits"] = min(options.nested or 20, options.splits)
        if options.nested and len(rivals) > 1:
            nested = c.nested_choice(
                rivals, data.X, data.y, progress=progress_bar("nesting"), **shared
            )
        if options.permutations:
            progress = progress_bar("shuffles")
            test = c.permutation_test(
                rivals, data.X, data.y, options.permutations, progress=progress, **shared
            )
    first_of_each = {message.partition(":")[0]: message for message in reversed(messages)}
    return Study(data, result, nested, test, notes, sorted(first_of_each.values()))
