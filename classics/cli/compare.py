"""`classics compare`: every method on the same random splits of one dataset."""

import argparse
import json
import warnings
from pathlib import Path
from typing import Any

import classics as c
from classics.assessment.comparison import Comparison
from classics.cli import datasets, methods
from classics.cli.terminal import at_least, progress_bar
from classics.core.text import sections


def register(commands: Any) -> None:
    """Add the command and its options."""
    parser = commands.add_parser(
        "compare",
        help="compare the methods on a dataset",
        description="Fit each method to two thirds of the samples and test it on the rest, "
        "over many random splits. Features are selected inside each split.",
    )
    add = parser.add_argument
    add("data", help="a dataset that `classics data` lists")
    add("--out", type=Path, default="classics-results", metavar="DIR", help="where to save results")
    add("--splits", type=at_least(1), default=150, metavar="N", help="random splits (150)")
    add("--features", type=at_least(1), default=40, metavar="N", help="features to select (40)")
    add("--methods", nargs="+", metavar="NAME", help=f"'all', or of {', '.join(methods.METHODS)}")
    add("--seed", type=at_least(0), default=0, metavar="N", help="seed of all that is random (0)")
    add("--json", action="store_true", help="print only JSON")
    parser.set_defaults(run=run)


def run(options: argparse.Namespace) -> None:
    """Compare, print the table, and save the box plots."""
    names = [*methods.chosen_methods(options.methods), methods.BASELINE]
    data = datasets.load(options.data)
    options.out.mkdir(parents=True, exist_ok=True)
    estimators = methods.build(names, data, options.features)
    with warnings.catch_warnings(record=True, action="always", category=c.FitWarning) as caught:
        result = c.compare(
            estimators,
            data.X,
            data.y,
            options.splits,
            random_state=options.seed,
            progress=progress_bar("splits"),
        )
    _save_box_plots(result, data.name, options.out / "errors.png")
    if options.json:
        errors = {name: {"error": result[name].mean()} for name in result}
        print(json.dumps({"methods": errors, "failed": result.failures}))
        return
    kept = min(options.features, data.X.shape[1])
    design = f"{options.splits} random 2:1 splits; {kept} features selected in each learning set"
    notes = dict.fromkeys(f"Note: {warning.message}" for warning in caught)
    saved = f"Box plots: {options.out / 'errors.png'}"
    print(sections(f"{data}\n{design}", result.summary(), "\n".join(notes), saved))


def _save_box_plots(result: Comparison, title: str, path: Path) -> None:
    from matplotlib.figure import Figure

    figure = Figure((7, 1.4 + 0.4 * len(result)), layout="constrained")
    c.plots.plot_errors(result, figure.subplots()).set_title(title)
    figure.savefig(path, dpi=120)
