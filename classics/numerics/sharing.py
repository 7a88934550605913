"""Share out the rows of a table of counts at random, so that each column is shared out too."""

import numpy as np

from classics.numerics.arrays import Array, ratio

PLACED_WITH_CARE = 1000  # rows; the small and common ones after them even out by their number
MOST_MOVES = 200


def even_parts(counts: Array, V: int, rng: np.random.Generator) -> Array:
    """(m,): a part from 0 to V − 1 for each of m ≥ V rows, with each column spread evenly.

    >>> counts = np.array([[2, 1], [2, 1], [3, 0], [3, 0]])
    >>> part = even_parts(counts, 2, np.random.default_rng(0))
    >>> counts[part == 0].sum(axis=0)
    array([5, 1])
    """
    if len(counts) == V:
        return np.arange(V)
    order = _scarce_and_large_first(counts, rng)
    part = np.empty(len(counts), dtype=int)
    part[order] = np.arange(len(counts)) % V

    # Each row joins the part that holds least of what it brings, and a scarce column counts most.
    weighed = ratio(counts, counts.sum(axis=0) * np.count_nonzero(counts, axis=0))
    held, sizes = np.zeros((V, counts.shape[1])), np.zeros(V)
    for row in order[: max(PLACED_WITH_CARE, V)]:
        v = part[row] = np.lexsort((sizes, held @ weighed[row]))[0]
        held[v] += weighed[row]
        sizes[v] += counts[row].sum()
    return part


def random_part(counts: Array, fraction: float, rng: np.random.Generator) -> Array:
    """(m,): a mask of about this fraction of m ≥ 2 rows, and so of each column.

    A column that has counts in two rows or more gets some on each side, if that can be found.

    >>> counts = np.array([[2, 1], [2, 1], [3, 0], [3, 0], [3, 0]])
    >>> int(counts[random_part(counts, 0.2, np.random.default_rng(0)), 1].sum())
    1
    """
    # Take rows at even steps from a random start: each has the same chance, and of rows that
    # are alike the right number are taken.
    taken_so_far = np.floor(rng.random() + fraction * np.arange(len(counts) + 1))
    chosen = np.empty(len(counts), dtype=bool)
    chosen[_scarce_and_large_first(counts, rng)] = np.diff(taken_so_far) > 0

    has = np.column_stack([counts > 0, np.ones(len(counts), dtype=bool)])  # the last: any row
    return _on_both_sides(has[:, has.sum(axis=0) > 1], chosen, rng)


def _scarce_and_large_first(counts: Array, rng: np.random.Generator) -> Array:
    """The rows by the scarcest column that they have, then roughly by their count in it."""
    by_scarcity = np.lexsort((counts.sum(axis=0), np.count_nonzero(counts, axis=0)))
    counts = counts[:, by_scarcity]
    scarcest = (counts > 0).argmax(axis=1)
    rough_count = counts[np.arange(len(counts)), scarcest] * rng.uniform(1, 3, len(counts))
    return np.lexsort((-rough_count, scarcest))


def _on_both_sides(has: Array, chosen: Array, rng: np.random.Generator) -> Array:
    """The mask, after moving rows until no column lies all on one side, or else the best seen."""
    totals, best, fewest = has.sum(axis=0), chosen, np.inf

    def is_one_sided(inside: Array) -> Array:
        return (inside == 0) | (inside == totals)

    for _ in range(MOST_MOVES):
        inside = has[chosen].sum(axis=0)
        lacking = np.flatnonzero(is_one_sided(inside))
        if len(lacking) < fewest:
            best, fewest = chosen.copy(), len(lacking)
        if fewest == 0:
            break
        rows = np.flatnonzero(has[:, rng.choice(lacking)])
        after = inside + np.where(chosen[rows, None], -1, 1) * has[rows]  # (rows, columns)
        # Mostly the move that leaves fewest lacking; the noise leads out of a dead end.
        harm = is_one_sided(after).sum(axis=1) + rng.gumbel(0, 0.5, len(rows))
        chosen[rows[harm.argmin()]] ^= True
    return best
