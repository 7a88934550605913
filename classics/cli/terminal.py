"""Progress bars and argument types."""

import argparse
import sys
from collections.abc import Callable

from classics.core.parallel import Progress


def progress_bar(title: str) -> Progress:
    """A bar on standard error if that is a terminal. It clears itself at the end."""
    if not sys.stderr.isatty():
        return None

    def show(done: int, total: int) -> None:
        line = f"{title} [{'#' * (30 * done // total):<30}] {done:,}/{total:,}"
        print(
            f"\r{line}" if done < total else f"\r{' ' * len(line)}\r",
            end="",
            file=sys.stderr,
            flush=True,
        )

    return show


def at_least(minimum: int) -> Callable[[str], int]:
    """The argparse type of a whole number from `minimum` up."""

    def parse(text: str) -> int:
        if not text.isdecimal() or int(text) < minimum:
            raise argparse.ArgumentTypeError(f"needs a whole number from {minimum}, not {text!r}")
        return int(text)

    return parse
