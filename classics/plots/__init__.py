"""Figures. Each function draws on the axes that it is given, or on new ones, and returns them."""

from classics.plots.assessment import plot_confusion, plot_errors, plot_precision_recall, plot_roc
from classics.plots.distributions import plot_classes, plot_densities, plot_pairs
from classics.plots.regions import (
    plot_boundaries,
    plot_discriminant_plane,
    plot_ellipses,
    plot_regions,
)
from classics.plots.style import PALETTE

__all__ = [
    "PALETTE",
    "plot_boundaries",
    "plot_classes",
    "plot_confusion",
    "plot_densities",
    "plot_discriminant_plane",
    "plot_ellipses",
    "plot_errors",
    "plot_pairs",
    "plot_precision_recall",
    "plot_regions",
    "plot_roc",
]
