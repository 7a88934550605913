"""Discriminant analysis of three kinds of diabetes.

The question. Can clinical measurements tell normal subjects from those with chemical or overt
diabetes, and what moves the boundaries between them?

The experiment. LDA is fitted to two variables with the observed priors, with equal priors, and
with a loss that makes missing diabetes five times as costly. Then come QDA, and all five
variables. Each is judged on its learning set and by leave-one-out.

What to notice. The ellipses are contours of the classes' densities, and are the same whatever
the priors. Since they are not circles, a boundary is not perpendicular to the line between two
centres. Priors only shift the boundaries, though with three classes a loss can also bend them.
QDA bends them much more, because the overt class is far more spread out.

What to change. Draw other pairs. Ask distance_to_nearest_centre about a corner of the plane.
"""

import numpy as np
from matplotlib.figure import Figure

import classics as c
from classics import plots
from classics.cli.lessons import Results, run_script

SIZE = (15, 9)
PAIR = ["sspg", "glucose"]
LOSS = [[0, 5, 1], [1, 0, 1], [1, 5, 0]]  # the classes are chemical, normal and overt


def compute(seed: int = 0) -> Results:
    data = c.load_diabetes()
    X, y = data.X[:, PAIR], data.y
    models = {
        "LDA, observed priors": c.LDA().fit(X, y),
        "LDA, equal priors": c.LDA("equal").fit(X, y),
        "LDA, missed diabetes costs 5": c.LDA(loss=LOSS).fit(X, y),
        "QDA": c.QDA().fit(X, y),
        "LDA, five variables": c.LDA().fit(data.X, y),
    }
    held_out = [
        c.cross_validate(m, data.X[:, list(m.feature_names_)], y, "loo").predictions
        for m in models.values()
    ]
    table = {
        "model": list(models),
        "training": [1 - model.score(data.X, y) for model in models.values()],
        "leave_one_out": [c.error_rate(y, said) for said in held_out],
        "diabetes_missed": [np.sum((y != "normal") & (said == "normal")) for said in held_out],
    }
    return {"table": table, "data": data, "models": models}


def draw(results: Results, figure: Figure) -> None:
    axes, data = figure.subplots(2, 3).ravel(), results["data"]
    plots.plot_densities(data.X, data.y, ["glucose"], axes[0])
    axes[0].set_title("One variable at a time")
    errors = results["table"]["leave_one_out"]
    for ax, (name, model), error in zip(axes[1:], results["models"].items(), errors, strict=True):
        if model.n_features_in_ > 2:
            plots.plot_discriminant_plane(model, data.X, data.y, ax).set_aspect("auto")
        else:
            plots.plot_regions(model, data.X[:, PAIR], data.y, ax=ax)
            plots.plot_ellipses(model, ax=ax)
        if isinstance(model, c.LDA) and model.n_features_in_ == 2 and model.loss is None:
            plots.plot_boundaries(model, data.X, ax=ax)
        ax.set_title(f"{name}\nleave-one-out error {error:.3f}")
        ax.get_legend().remove()


def finding(results: Results) -> str:
    _, training, held_out, missed = results["table"].values()
    return (
        f"LDA's training error is {training[0]:.3f} on two variables and {training[4]:.3f} on "
        f"five; by leave-one-out, {held_out[0]:.3f} and {held_out[4]:.3f}. QDA on two has "
        f"{held_out[3]:.3f}. The asymmetric loss cuts the missed cases of diabetes from "
        f"{missed[0]} to {missed[2]}."
    )


if __name__ == "__main__":
    run_script(globals())
