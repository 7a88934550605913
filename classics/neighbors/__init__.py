"""Distances, the search for neighbours, and their vote."""
