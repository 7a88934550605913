"""Arrays that cannot be changed."""

from classics.numerics.arrays import Array


def read_only(x: Array) -> Array:
    """A view of x that refuses to be written to."""
    view = x.view()
    view.flags.writeable = False
    return view
