"""Honest estimates of error: curves, cross-validation and comparisons."""
