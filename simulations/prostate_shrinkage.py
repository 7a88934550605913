"""Ridge shrinks, and the lasso selects.

The question. How do the two penalties differ, when the response is a number?

The experiment. The log of prostate-specific antigen is regressed on eight clinical measurements
of 97 men, along the ridge and the lasso path. All 97 are cross-validated here; the published
analysis set 30 aside, so its numbers differ.

What to notice. Ridge keeps every feature, however large λ is. The lasso drops them one by one.
With many more cases than features neither gains much on least squares, at the left of each
curve, but the 1-SE lasso is much simpler at little cost.

What to change. Add 50 columns of noise.
"""

from matplotlib.figure import Figure

import classics as c
from classics import plots
from classics.cli.lessons import Results, run_script

SIZE = (13, 9)


def compute(seed: int = 0, folds: int = 10) -> Results:
    data = c.load_prostate()
    fits = {
        name: c.LinearRegressionCV(l1_ratio, folds=folds, measure="mse", random_state=seed).fit(
            data.X, data.y
        )
        for name, l1_ratio in (("ridge", 0.0), ("lasso", 1.0))
    }
    plain = c.LinearRegression().fit(data.X, data.y)
    table = {"feature": data.feature_names, "least_squares": plain.coef_}
    table |= {f"{name}_1se": fit.coef_ for name, fit in fits.items()}
    error = c.cross_validate(plain, data.X, data.y, folds, random_state=seed).error
    return {"table": table, "fits": fits, "plain_error": error}


def draw(results: Results, figure: Figure) -> None:
    for (top, bottom), (name, fit) in zip(
        figure.subplots(2, 2).T, results["fits"].items(), strict=True
    ):
        plots.plot_path(fit, named=4, ax=top).set_title(name.capitalize())
        plots.plot_cv(fit, bottom).set_ylabel("mean squared error")


def finding(results: Results) -> str:
    ridge, lasso = results["fits"].values()
    return (
        f"The cross-validated squared error is {results['plain_error']:.3f} for least squares, "
        f"and at best {ridge.cv_mean_.min():.3f} for ridge and {lasso.cv_mean_.min():.3f} for the "
        f"lasso. By the 1-SE rule ridge keeps {len(ridge.selected_)} features, and the lasso "
        f"{', '.join(lasso.feature_names_[lasso.selected_])}."
    )


if __name__ == "__main__":
    run_script(globals())
