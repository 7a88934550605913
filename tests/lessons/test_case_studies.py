"""The findings of the case studies."""

import numpy as np
import pytest

from tests.lessons.test_simulations import compute, z

seeds = pytest.mark.parametrize("seed", [1, 2, 3])


def test_diabetes_discriminants():
    _, training, held_out, missed = compute("diabetes_discriminants", 0)["table"].values()
    assert [training[0], training[4]] == pytest.approx([26 / 145, 14 / 145])
    assert max(held_out[3], held_out[4]) < held_out[0]
    assert missed[2] < missed[1] < missed[0]


def test_embryo_stages(downloaded):
    downloaded("embryo")
    errors = np.array(
        [compute("embryo_stages", seed, folds=3, repeats=1)["table"]["error"] for seed in (1, 2, 3)]
    )
    lda, qda, nested, majority, best = errors.mean(axis=0)
    assert max(lda, qda, nested) < majority - 2 * np.sqrt(0.25 * 0.75 / 66)
    assert best < nested


@seeds
def test_microbiome_lasso(downloaded, seed):
    downloaded("microbiome")
    results = compute("microbiome_lasso", seed, folds=4)
    training = np.mean(results["fits"]["raw"].path_.predict(results["X"], 0.04) != results["y"])
    assert min(results["table"]["error"]) > training + 4 * np.sqrt(0.25 / 114)
    assert results["predictive_value"] < 0.05


@seeds
def test_easy_genes(seed):
    results = compute("easy_genes", seed)
    lasso, sparse = results["lasso"], results["sparse"].results_.mean["error"]
    assert np.mean(results["p_values"] < 0.01) > 0.2
    assert results["nearest"].error < 0.05
    noise = np.sqrt(0.05 * 0.95 / 72)
    assert max(lasso.cv_mean_[-1] - lasso.cv_mean_.min(), sparse[-1] - sparse.min()) < 2 * noise


@seeds
def test_prostate_shrinkage(seed):
    results = compute("prostate_shrinkage", seed)
    ridge, lasso = results["fits"].values()
    assert (ridge.path_.n_nonzero == 8).all()
    assert len(lasso.selected_) < 8
    for fit in (ridge, lasso):
        assert abs(fit.cv_mean_.min() - results["plain_error"]) < fit.cv_se_[fit.cv_mean_.argmin()]


def test_heart_tree():
    runs = [compute("heart_tree", seed) for seed in (1, 2, 3)]
    full, pruned = np.mean([run["errors"] for run in runs], axis=0)
    assert pruned < full
    for run in runs:
        assert run["table"]["risk"][-1] == 0
        assert run["tree"].n_leaves_ < run["table"]["n_leaves"][-1] / 3


@seeds
def test_forest_insight(seed):
    table = compute("forest_insight", seed, trees=500)["table"]
    assert (table["margin"][table["swapped"]] < 0).sum() >= 3
    assert (table["margin"][~table["swapped"]] < 0).mean() < 0.1
    assert table["swapped"][table["outlier_score"].argmax()]


def test_tumour_comparison():
    """Paired over the splits. On lymphoma DLDA and kNN do not lead, so that is not claimed."""
    results = compute("tumour_comparison", 1, splits=25)
    errors = results["errors"]
    for study in ("leukemia, 2 classes", "leukemia, 3 classes", "NCI60"):
        by_method = {
            name: e
            for (s, name, k), e in errors.items()
            if (s, k) == (study, results["usual"][study])
        }
        leaders = (by_method.pop("DLDA") + by_method.pop("kNN")) / 2
        assert all(z(rival - leaders) > -2 for rival in by_method.values())
        assert min(z(by_method[name] - leaders) for name in ("FLDA", "CART")) > 2
    for study in ("leukemia, 2 classes", "leukemia, 3 classes"):
        gain = {
            name: errors[study, name, 40] - errors[study, name, 10]
            for name in ("FLDA", "DLDA", "DQDA", "kNN")
        }
        flda = gain.pop("FLDA")
        assert all(z(flda - other) > 2 for other in gain.values())
