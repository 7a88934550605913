"""Datasets: the bundled ones, the downloaded ones, and your own tables."""
