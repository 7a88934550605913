"""The figures show what they claim to."""

import io

import numpy as np
import pytest
from matplotlib.colors import to_rgb
from numpy.testing import assert_allclose, assert_array_equal

import classics as c
from classics import plots

pytestmark = pytest.mark.usefixtures("pyplot")


def shaded_classes(ax):
    """The centre of each pixel of the regions, and the class that its colour stands for."""
    (image,) = ax.images
    left, right, bottom, top = image.get_extent()
    pixels = image.get_array()[..., :3].reshape(-1, 1, 3)
    middles = (np.arange(len(image.get_array())) + 0.5) / len(image.get_array())
    x, y = np.meshgrid(left + middles * (right - left), bottom + middles * (top - bottom))
    classes = (
        np.abs(pixels - [to_rgb(colour) for colour in plots.PALETTE]).sum(axis=2).argmin(axis=1)
    )
    return np.column_stack([x.ravel(), y.ravel()]), classes


def test_regions_are_predictions_with_the_other_features_at_their_medians(diabetes):
    model = c.QDA().fit(diabetes.X, diabetes.y)
    ax = plots.plot_regions(model, diabetes.X, diabetes.y, ["sspg", "glucose"], resolution=30)
    points, classes = shaded_classes(ax)
    cases = np.tile(np.median(diabetes.X, axis=0), (len(points), 1))
    cases[:, [4, 2]] = points
    assert_array_equal(model.classes_[classes], model.predict(cases))
    assert (ax.get_xlabel(), ax.get_ylabel()) == ("sspg", "glucose")


def test_regions_of_a_pipeline_on_categories_and_missing_values(heart):
    model = c.Pipeline([c.Indicators(), c.Impute(), c.LDA()]).fit(heart.X, heart.y)
    ax = plots.plot_regions(
        model, heart.X, heart.y, ["major vessels colored", "thal"], resolution=20
    )
    assert set(shaded_classes(ax)[1]) == {0, 1}
    assert "normal" in [tick.get_text() for tick in ax.get_yticklabels()]


def test_the_discriminant_plane_shows_the_model_itself(diabetes):
    model = c.LDA().fit(diabetes.X, diabetes.y)
    points, classes = shaded_classes(plots.plot_discriminant_plane(model, diabetes.X, diabetes.y))
    distances = ((points[:, None] - np.asarray(model.transform(model.means_))) ** 2).sum(axis=2)
    assert_array_equal(classes, np.argmax(np.log(model.priors_) - distances / 2, axis=1))


def test_ellipses_are_at_the_given_distance_and_boundaries_where_the_best_two_tie(diabetes):
    X = diabetes.X[:, ["sspg", "glucose"]]
    model = c.LDA().fit(X, diabetes.y)
    for outline in plots.plot_ellipses(model, radius=0.5).lines[:3]:
        assert_allclose(model.distance_to_nearest_centre(outline.get_xydata()), 0.5)
    lines = [line.get_xydata() for line in plots.plot_boundaries(model, X).lines]
    assert len(lines) == 3
    for line in lines:
        P = np.sort(model.predict_proba(line[~np.isnan(line[:, 0])]))
        assert_allclose(P[:, -1], P[:, -2], atol=1e-9)


def test_each_class_density_has_unit_area_and_the_class_mean(diabetes):
    panels = plots.plot_densities(diabetes.X, diabetes.y)
    for line, label in zip(panels[4].lines, np.unique(diabetes.y), strict=True):
        x, density = line.get_data()
        assert np.trapezoid(density, x) == pytest.approx(1, abs=0.01)
        mean = diabetes.X[diabetes.y == label, 4].mean()
        assert np.trapezoid(x * density, x) == pytest.approx(mean, rel=0.01)


def test_pairs_put_column_j_across_and_row_i_up(diabetes):
    panel = plots.plot_pairs(diabetes.X, diabetes.y, ["rw", "sspg"])[1, 0]
    drawn = np.vstack([points.get_offsets() for points in panel.collections])
    assert sorted(map(tuple, drawn)) == sorted(map(tuple, diabetes.X[:, ["rw", "sspg"]]))


def test_curves_confusion_and_errors_draw_their_numbers(heart):
    scored = (heart.y, heart.X[:, "age"], "present")
    assert_allclose(plots.plot_roc(*scored).lines[-1].get_data(), c.roc_curve(*scored)[:2])
    area = f"{c.precision_recall_curve(*scored).area:.3f}"
    assert area in plots.plot_precision_recall(*scored).get_legend().get_texts()[0].get_text()
    cells = plots.plot_confusion(list("aaab"), list("abbb")).texts
    assert {cell.get_position(): cell.get_text() for cell in cells}[1, 0] == "2"
    ax = plots.plot_errors({"good": [0.1, 0.2], "bad": [0.4, 0.5]})
    assert [tick.get_text() for tick in ax.get_yticklabels()] == ["bad", "good"]


def test_names_are_never_read_as_formulas_or_hidden(diabetes):
    X = c.Table(diabetes.X[:, :2], [r"$\nosuch$", "a_b"])
    ax = plots.plot_classes(X, np.where(diabetes.y == "normal", "_low", r"$\frac$"))
    ax.figure.savefig(io.BytesIO())
    assert len(ax.get_legend().get_texts()) == 2


def test_too_many_panels_are_refused(leukemia):
    with pytest.raises(ValueError, match="3571 features are too many"):
        plots.plot_pairs(leukemia.X, leukemia.y)


def test_the_classes_may_be_given_as_a_list_in_any_order(diabetes, pyplot):
    order = ["overt", "normal", "chemical"]
    ax = c.plots.plot_classes(diabetes.X, diabetes.y, classes=order)
    assert [text.get_text() for text in ax.get_legend().get_texts()] == order
