"""Repeated work, here or on a `concurrent.futures` executor, with the same result."""

from collections.abc import Callable, Sequence
from typing import Any, TypeAlias, TypeVar

from classics.core.arrays import blocks

Executor: TypeAlias = Any  # None, or anything with concurrent.futures' `submit`
Progress: TypeAlias = Callable[[int, int], None] | None  # called with (done, total)
Task = TypeVar("Task")
Result = TypeVar("Result")

CHUNKS = 32


def run_tasks(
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

    chunks = blocks(len(tasks), 1, budget=-(-len(tasks) // CHUNKS))
    futures = [executor.submit(_run_chunk, work, tasks[chunk]) for chunk in chunks]
    try:
        for future in futures:
            results += future.result()
            report(len(results), len(tasks))
    finally:
        for future in futures:
            future.cancel()
    return results


def _run_chunk(work: Callable[[Task], Result], tasks: Sequence[Task]) -> list[Result]:
    return [work(task) for task in tasks]
