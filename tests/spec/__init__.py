"""The executable specification: what must be true of each method, and why."""
