"""Figures. Each function draws on the axes that it is given, or on new ones, and returns them."""

from classics.plots.assessment import (
    plot_confusion,
    plot_errors,
    plot_precision_recall,
    plot_roc,
    plot_tuning,
)
from classics.plots.distributions import plot_classes, plot_densities, plot_pairs
from classics.plots.ensembles import (
    plot_boosting,
    plot_importance,
    plot_margins,
    plot_oob_error,
    plot_outliers,
    plot_proximities,
    plot_votes,
)
from classics.plots.linear import plot_cv, plot_path
from classics.plots.regions import (
    plot_boundaries,
    plot_discriminant_plane,
    plot_ellipses,
    plot_regions,
    plot_svm,
)
from classics.plots.style import GREY, PALETTE
from classics.plots.trees import plot_pruning, plot_tree

__all__ = [
    "GREY",
    "PALETTE",
    "plot_boosting",
    "plot_boundaries",
    "plot_classes",
    "plot_confusion",
    "plot_cv",
    "plot_densities",
    "plot_discriminant_plane",
    "plot_ellipses",
    "plot_errors",
    "plot_importance",
    "plot_margins",
    "plot_oob_error",
    "plot_outliers",
    "plot_pairs",
    "plot_path",
    "plot_precision_recall",
    "plot_proximities",
    "plot_pruning",
    "plot_regions",
    "plot_roc",
    "plot_svm",
    "plot_tree",
    "plot_tuning",
    "plot_votes",
]
