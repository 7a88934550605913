"""Whole programs, started as users start them."""

import subprocess
import sys
from functools import partial

from tests.benchmarks.harness import Job, Peer


def python(*arguments):
    return partial(subprocess.run, [sys.executable, *arguments], check=True, capture_output=True)


def jobs():
    peer = Peer("sklearn.ensemble", [python("-c", "import sklearn.ensemble")], 8)
    yield Job("import classics", "", python("-c", "import classics"), [peer])
