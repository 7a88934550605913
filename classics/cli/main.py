"""Parse the command line, run the command, and turn a user's mistake into a message."""

import argparse
import sys
from collections.abc import Sequence

import classics
from classics.cli import compare, datasets


def main(arguments: Sequence[str] | None = None) -> int:
    """Run a command, and return its exit status."""
    parser = argparse.ArgumentParser(
        prog="classics", description="Classical supervised learning, with honest error estimates."
    )
    parser.add_argument("--version", action="version", version=f"classics {classics.__version__}")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND")
    for command in (compare, datasets):
        command.register(commands)
    options = parser.parse_args(arguments)
    if "run" not in options:
        parser.print_help()
        return 0
    try:
        options.run(options)
    except (ValueError, OSError, ImportError) as error:
        print(f"classics: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        print("\nclassics: interrupted.", file=sys.stderr)
        return 130
    return 0
