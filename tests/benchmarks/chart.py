"""Every ratio to scikit-learn in fitting and predicting, by method."""

import re

from matplotlib.figure import Figure

from classics.plots import GREY, PALETTE

METHODS = "LDA QDA DLDA DQDA kNN Tree Forest Bagging AdaBoost Lasso Ridge Logistic SVM Network"


def against_scikit_learn(rows):
    """Leave-one-out and tuning are left out: their ratios in the hundreds would swamp a mean."""
    ratios = {}
    for row in rows:
        method = row["job"].split()[0]
        if method in METHODS.split() and re.search("fit|predict|path", row["job"]):
            for peer in row["peers"]:
                if peer["name"] == "scikit-learn":
                    name = "Logistic" if method in ("Lasso", "Ridge") else method
                    ratios.setdefault(name, []).append(peer["ratio"])
    return ratios


def draw(ratios):
    figure = Figure((8, 4.5), layout="constrained")
    ax = figure.subplots()
    for method, values in reversed(ratios.items()):
        ax.semilogx(values, [method] * len(values), "o", color=PALETTE[0], alpha=0.55)
    ax.axvline(1, color="black", lw=1)
    ax.axvline(2, color=GREY, ls="--", lw=1)
    ax.xaxis.set_major_formatter("{x:g}")
    ax.set(xlabel="scikit-learn's time ÷ ours, one point a case (dashed: twice as fast)")
    ax.spines[["top", "right"]].set_visible(False)
    return figure
