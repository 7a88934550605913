"""Lessons, one a script. `classics simulate` lists and runs them."""
