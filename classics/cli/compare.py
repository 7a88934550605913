"""`classics compare`: every method on the same random splits of one dataset."""

import argparse
import json
import warnings
from functools import partial
from pathlib import Path
from typing import Any

import classics as c
from classics.cli import methods
from classics.cli.terminal import at_least, progress_bar

DATASETS: dict[str, Any] = {
    "leukemia": c.load_leukemia,
    "leukemia2": partial(c.load_leukemia, classes=2),
    "nci60": c.load_nci60,
    "diabetes": c.load_diabetes,
    "heart": c.load_heart,
}


def register(commands: Any) -> None:
    """Add the command and its options."""
    parser = commands.add_parser("compare", help="compare the methods on a dataset")
    add = parser.add_argument
    add("data", choices=DATASETS)
    add("--out", type=Path, default=Path("classics-results"), metavar="DIR")
    add("--splits", type=at_least(1), default=150)
    add("--features", type=at_least(1), default=40)
    add("--methods", nargs="+")
    add("--seed", type=at_least(0), default=0)
    add("--json", action="store_true")
    parser.set_defaults(run=run)


def run(options: argparse.Namespace) -> None:
    """Compare, print the table, and save the box plots."""
    from matplotlib.figure import Figure

    names = [*methods.chosen_methods(options.methods), methods.BASELINE]
    data = DATASETS[options.data]()
    options.out.mkdir(parents=True, exist_ok=True)
    estimators = methods.build(names, data, options.features)
    with warnings.catch_warnings(action="ignore", category=c.FitWarning):
        result = c.compare(
            estimators,
            data.X,
            data.y,
            options.splits,
            random_state=options.seed,
            progress=progress_bar("splits"),
        )
    figure = Figure(layout="constrained")
    c.plots.plot_errors(result, figure.subplots())
    figure.savefig(options.out / "errors.png")
    if options.json:
        errors = {name: {"error": result[name].mean()} for name in result}
        print(json.dumps({"methods": errors, "failed": result.failures}))
    else:
        print(data, result.summary(), sep="\n\n")
