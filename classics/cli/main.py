"""Parse the command line, and run the command."""

import argparse
import sys
from collections.abc import Sequence

import classics
from classics.cli import compare, datasets, explore, predict, simulate
from classics.cli.terminal import exit_status


def main(arguments: Sequence[str] | None = None) -> int:
    """Run a command, and return its exit status."""
    parser = argparse.ArgumentParser(
        prog="classics", description="Classical supervised learning, with honest error estimates."
    )
    parser.add_argument("--version", action="version", version=f"classics {classics.__version__}")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND")
    for command in (compare, predict, simulate, explore, datasets):
        command.register(commands)
    options, others = parser.parse_known_args(arguments)
    if others and "lesson_options" not in options:
        parser.error(f"unrecognized arguments: {' '.join(others)}")
    options.lesson_options = others
    options.words = sys.argv[1:] if arguments is None else list(arguments)
    if "run" not in options:
        parser.print_help()
        return 0
    return exit_status(lambda: options.run(options))
