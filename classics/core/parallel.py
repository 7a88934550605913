"""Repeated work, here or on a `concurrent.futures` executor, with the same result."""

import os
import signal
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from threading import Thread
from typing import Any
lazy from concurrent.futures import ProcessPoolExecutor
lazy from multiprocessing import get_context, parent_process

from classics.core.checks import check_count, collected_warnings, warn
from classics.numerics.arrays import blocks

type Executor = Any  # None, a concurrent.futures executor, or a Dask client
type Progress = Callable[[int, int], None] | None  # called with (done, total)

CHUNKS = 32
THREAD_SETTINGS = (
    "OMP_NUM_THREADS",
    "OPENBLAS_NUM_THREADS",
    "MKL_NUM_THREADS",
    "VECLIB_MAXIMUM_THREADS",
)


def run_tasks[Task, Result](
    work: Callable[[Task], Result],
    tasks: Sequence[Task],
    executor: Executor = None,
    progress: Progress = None,
) -> list[Result]:
    """[work(task) for task in tasks].

    `work` carries the data, as a `functools.partial` does, and travels once for each chunk
    of tasks. A task carries its own seed, so it does not matter where or when it runs.
    """
    results: list[Result] = []
    report = progress or (lambda done, total: None)
    if executor is None:
        for task in tasks:
            results.append(work(task))
            report(len(results), len(tasks))
        return results

    shared, options = work, {}
    if hasattr(executor, "scatter"):
        # A Dask client. The result of a task goes once to each worker, and is remade if lost.
        options = {"pure": False}
        shared = executor.submit(partial(_itself, work), **options)
    chunks = blocks(len(tasks), 1, budget=-(-len(tasks) // CHUNKS))
    futures = [executor.submit(partial(_run_chunk, tasks[c]), shared, **options) for c in chunks]
    try:
        for future in futures:
            done, messages = future.result()
            results += done
            for message in messages:
                warn(message)
            report(len(results), len(tasks))
    finally:
        for future in futures:
            future.cancel()
    return results


@contextmanager
def process_pool(jobs: int) -> Iterator[Executor]:
    """An executor of so many processes, each with one thread for its linear algebra.

    The processes start afresh, so a script must use it under `if __name__ == "__main__":`.
    """
    before = {name: os.environ.get(name) for name in THREAD_SETTINGS}
    pool = ProcessPoolExecutor(check_count(jobs, "jobs"), get_context("spawn"), _tie_to_parent)
    os.environ.update(dict.fromkeys(THREAD_SETTINGS, "1"))
    try:
        yield pool
    except BaseException:
        pool.terminate_workers()  # do not wait for work that nobody will read
        raise
    finally:
        pool.shutdown(cancel_futures=True)
        for name, value in before.items():
            if value is None:
                del os.environ[name]
            else:
                os.environ[name] = value


def _tie_to_parent() -> None:
    """Make a worker stop at Ctrl-C, without a traceback, and whenever its parent has died."""

    def exit_after(parent: Any) -> None:
        parent.join()
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_DFL)
    Thread(target=exit_after, args=[parent_process()], daemon=True).start()


def _itself[Work](work: Work) -> Work:
    return work


def _run_chunk[Task, Result](
    tasks: Sequence[Task], work: Callable[[Task], Result]
) -> tuple[list[Result], list[str]]:
    with collected_warnings() as messages:
        return [work(task) for task in tasks], messages
