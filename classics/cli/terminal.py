"""Progress bars, argument types, error messages and windows."""

import argparse
import io
import signal
import sys
from collections.abc import Callable, Iterator
from concurrent.futures import BrokenExecutor
from contextlib import contextmanager
from threading import current_thread, main_thread
from typing import Any

lazy from matplotlib import pyplot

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


def exit_status(command: Callable[[], None]) -> int:
    """Run a command, and turn a user's mistake into a message."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):  # a terminal may lack λ, or a sample's name
            encoding = stream.encoding if stream.isatty() else "utf-8"
            stream.reconfigure(encoding=encoding, errors="backslashreplace")
    try:
        with _termination_as_exit():
            command()
    except (ValueError, OSError, ImportError) as error:
        print(f"classics: {error}", file=sys.stderr)
        return 1
    except BrokenExecutor:
        print(
            "classics: a worker died, perhaps for lack of memory. Use fewer --jobs.",
            file=sys.stderr,
        )
        return 1
    except MemoryError:
        print("classics: there is not enough memory for this size.", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        print("\nclassics: interrupted.", file=sys.stderr)
        return 130
    return 0


@contextmanager
def _termination_as_exit() -> Iterator[None]:
    """Let SIGTERM unwind the command, so that workers stop and no file is left half written."""
    if current_thread() is not main_thread():  # no other may handle signals
        yield
        return
    before = signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    try:
        yield
    finally:
        signal.signal(signal.SIGTERM, before)


def window(size: tuple[float, float]) -> Any:
    """A figure that can be shown on the screen."""
    figure = pyplot.figure(figsize=size, layout="constrained")
    if figure.canvas.required_interactive_framework is None:
        pyplot.close(figure)
        raise OSError(
            "There is no display to open a window on, or Python lacks a toolkit such as tkinter."
        )
    return figure
