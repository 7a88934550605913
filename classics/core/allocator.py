"""One step, taken at import, that spares NumPy's temporary arrays from page faults."""

import numpy as np


def keep_freed_memory() -> None:
    """glibc hands freed arrays back to the system, and the next then faults in page by page.

    Once it has seen an array of some size freed, it keeps smaller ones. Any NumPy program comes
    to that state by itself, and this gets there at once. The array is never touched.
    """
    np.empty(2**21)
