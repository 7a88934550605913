"""Running a lesson: a script with a docstring and the functions compute, draw and finding.

The arguments of `compute` become its options. A count must be 2 or more, unless the script's
dictionary LEAST says otherwise. `compute` returns a dictionary of results, in which
"table" maps the names of the CSV file's columns to their values.
"""

import argparse
import inspect
import sys
import textwrap
import warnings
from collections.abc import Sequence
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path
from typing import Any

lazy import matplotlib
lazy from matplotlib import pyplot
lazy from matplotlib.figure import Figure

from classics.cli.files import csv_text, png, save
from classics.cli.terminal import at_least, exit_status, window
from classics.core.checks import FitWarning
from classics.data.loaders import packaged_folder
lazy from classics.plots.style import SLIDE

Results = dict[str, Any]
SIZE = (13, 5.6)  # inches, unless the script sets its own SIZE


class Lesson:
    """One script, given by its global names."""

    def __init__(self, script: dict[str, Any]) -> None:
        self.script, self.name = script, Path(script["__file__"]).stem
        self.title, *self.paragraphs = [
            " ".join(p.split()) for p in script["__doc__"].split("\n\n")
        ]

    @classmethod
    def named(cls, name: str) -> Lesson:
        """One of those that come with the package."""
        path = packaged_folder("simulations", "simulations") / f"{name}.py"
        spec: Any = spec_from_file_location(name, path)
        spec.loader.exec_module(module := module_from_spec(spec))
        return cls(vars(module))

    def parse(self, arguments: Sequence[str], program: str | None = None) -> argparse.Namespace:
        """The options of this lesson."""
        parser = argparse.ArgumentParser(
            program, None, self.script["__doc__"], formatter_class=argparse.RawTextHelpFormatter
        )
        parser.add_argument("--out", type=Path, default="classics-results", metavar="DIR")
        parser.add_argument("--show", action="store_true", help="open the figure in a window")
        for name, argument in inspect.signature(self.script["compute"]).parameters.items():
            default = argument.default
            kind: Any = type(default)
            if kind is int:
                least = {"seed": 0} | self.script.get("LEAST", {})
                kind = at_least(least.get(name, min(default, 2)))
            flag = f"--{name.replace('_', '-')}"
            parser.add_argument(flag, type=kind, default=default, metavar="N", help=f"({default})")
        return parser.parse_args(arguments)

    def compute(self, **sizes: int) -> Results:
        """The results. Lessons overfit on purpose, so the library's warnings of that are muted."""
        with warnings.catch_warnings(action="ignore", category=FitWarning):
            return self.script["compute"](**sizes)

    def run(self, out: Path, show: bool = False, **sizes: int) -> str:
        """Save the figure and the numbers, and return the finding."""
        with matplotlib.rc_context(SLIDE):
            size = self.script.get("SIZE", SIZE)
            figure = window(size) if show else Figure(size, layout="constrained")
            results = self.compute(**sizes)
            self.script["draw"](results, figure)
            figure.suptitle(self.title.rstrip("."))
            table = csv_text(list(results["table"]), zip(*results["table"].values(), strict=True))
            save({out / f"{self.name}.png": png(figure), out / f"{self.name}.csv": table})
        return self.script["finding"](results)

    def present(self, options: argparse.Namespace) -> None:
        """Run, print the finding, and open the window if it is wanted."""
        finding = textwrap.fill(self.run(**vars(options)), 100)
        print(
            f"{self.title}\n\n{finding}\n\nSaved {options.out / self.name}.png and .csv", flush=True
        )
        if options.show:
            pyplot.show()


def run_script(script: dict[str, Any]) -> None:
    """The main program of a lesson, given its `globals()`."""
    lesson = Lesson(script)
    sys.exit(exit_status(lambda: lesson.present(lesson.parse(sys.argv[1:]))))
