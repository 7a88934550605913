"""Simple rules are hard to beat at classifying tumours.

The question. With few samples and thousands of genes, which classifier should one use?

The experiment. The comparison of Dudoit, Fridlyand and Speed: repeated 2:1 splits, with genes
chosen by BSS/WSS in each learning set. The quicker methods are run again with 10, 40 and 200
genes. Our lymphoma (62 × 4,026, not 81 × 4,682) and NCI60 (6,830 genes, not 5,244) differ from
the published versions, so their numbers do too.

What to notice. Ignoring correlations helps: DLDA and nearest neighbours are at or near the top,
except on lymphoma, where our data do not bear this out and all but two methods are close.
Fisher's rule must estimate a full covariance, and is at its worst when the genes are about as
many as the samples. Aggregation repairs much of a single tree's error.

What to change. Add RandomForest or SVM to the methods. The published study used --splits 150.
"""

from typing import Any

from matplotlib.figure import Figure

import classics as c
from classics import plots
from classics.cli.lessons import Results, run_script

SIZE = (18, 9)
GENES = (10, 40, 200)
QUICK = {
    "FLDA": c.FisherLDA(),
    "DLDA": c.DLDA("equal"),
    "DQDA": c.DQDA("equal"),
    "kNN": c.KNN(range(1, 22, 2), "correlation"),
}
TREES = {
    "CART": c.ClassificationTree(prune="min"),
    "Bagging": c.Bagging(n_estimators=50),
    "Boosting": c.AdaBoost(c.ClassificationTree(), 50, resample=True),
}


def compute(seed: int = 0, splits: int = 75) -> Results:
    studies = {
        "leukemia, 2 classes": (c.load_leukemia(2), 40),
        "leukemia, 3 classes": (c.load_leukemia(), 40),
    }
    try:
        studies["lymphoma"] = (c.fetch_lymphoma(download=False), 50)
        absent = ""
    except FileNotFoundError as error:
        absent = f" Lymphoma is left out. {error}"
    studies["NCI60"] = (c.load_nci60(), 30)

    errors: dict[tuple[str, str, int], Any] = {}
    usual = {study: genes for study, (_, genes) in studies.items()}
    for study, (data, genes) in studies.items():
        models = {(name, k): QUICK[name] for name in QUICK for k in sorted({genes, *GENES})}
        models |= {(name, genes): TREES[name] for name in TREES}
        select = {k: c.SelectFeatures(k) for k in (genes, *GENES)}  # shared, so fitted once a split
        pipelines = {f"{name} {k}": c.Pipeline([select[k], m]) for (name, k), m in models.items()}
        result = c.compare(pipelines, data.X, data.y, splits, random_state=seed)
        errors |= {(study, name, k): result[f"{name} {k}"] for name, k in models}
    table: Results = dict(zip(("data", "method", "genes"), zip(*errors, strict=True), strict=True))
    table["error"] = [each.mean() for each in errors.values()]
    return {"table": table, "errors": errors, "usual": usual, "absent": absent}


def draw(results: Results, figure: Figure) -> None:
    errors, usual = results["errors"], results["usual"]
    for (top, bottom), (study, genes) in zip(
        figure.subplots(2, len(usual)).T, usual.items(), strict=True
    ):
        plots.plot_errors({name: errors[study, name, genes] for name in QUICK | TREES}, top)
        top.set(title=f"{study}: {genes} genes", xlabel="test error (◆ mean)", ylabel="")
        for name in QUICK:
            bottom.plot(
                [str(k) for k in GENES],
                [errors[study, name, k].mean() for k in GENES],
                "o-",
                label=name,
            )
        bottom.set(xlabel="genes", ylabel="mean test error", ylim=(0, None))
        bottom.legend(ncols=2)


def finding(results: Results) -> str:
    mean, parts = {key: each.mean() for key, each in results["errors"].items()}, []
    for study, genes in results["usual"].items():
        ranked = sorted((mean[study, name, genes], name) for name in QUICK | TREES)
        first, second, last = (f"{name} ({error:.3f})" for error, name in (*ranked[:2], ranked[-1]))
        parts.append(f"On {study}, {first} and {second} lead, and {last} is last.")
    few, usual = (mean["leukemia, 3 classes", "FLDA", k] for k in (10, 40))
    return (
        f"{' '.join(parts)} On three leukemias, 10 genes in place of 40 take FLDA from "
        f"{usual:.3f} to {few:.3f}. Lymphoma and NCI60 differ from the published "
        f"versions.{results['absent']}"
    )


if __name__ == "__main__":
    run_script(globals())
