"""A study as files: one page that needs no network, its box plots, and its tables."""

import base64
import platform
from collections.abc import Callable, Sequence
from string.templatelib import Template
from typing import Any

import numpy as np
lazy import matplotlib
lazy from matplotlib.figure import Figure

import classics as c
from classics.cli.files import csv_text, png
from classics.cli.pages import page
from classics.study.study import Study
from classics.study.tables import TABLES, Rows, doubtful_samples

FILES = ("report.html", "errors.png", *(f"{table.__name__}.csv" for table in TABLES))
MOST_ROWS = 25


def report_files(study: Study, command: str) -> dict[str, bytes | str]:
    """The contents of FILES."""
    tables, result = {table.__name__: table(study) for table in TABLES}, study.result
    boxes = _figure(lambda ax: c.plots.plot_errors(result, ax), (7, 1.2 + 0.38 * len(result)))
    failures = [result.failure(name) for name in result.failures]
    nesting = study.nested and (
        f"On {len(study.nested.chosen)} of the splits, a method was also chosen by 3-fold "
        "cross-validation inside the learning set. That gives the first figure above. Chosen: "
        f"{study.winners()}."
    )
    versions = (
        f"classics {c.__version__}, NumPy {np.__version__}, matplotlib {matplotlib.__version__}, "
        f"Python {platform.python_version()}"
    )
    parts = [
        _text(study.units.statement if study.units.is_automatic else ""),
        t'<p class="finding">{" ".join(study.finding())}</p>',
        _section("What was read", items=study.notes),
        _section(
            "The methods", str(study.design), nesting or "", items=[*failures, *study.cautions]
        ),
        _table(tables["methods"], "methods"),
        _image(boxes, "Box plots of each method's test errors"),
        _text(
            f"The quartiles and the boxes are of the {study.design.criterion}. The splits overlap, "
            "so their spread is not a confidence interval."
        ),
        _section(
            f"Which classes {study.best} confuses", "Test predictions, counted over all the splits."
        ),
        _table(tables["confusion"], "confusion"),
        _roc(study),
        _section(
            "Features",
            "The share of the learning sets in which each was selected, by the ratio of its "
            "variance between classes to that within. Noise is selected too, so this means "
            "something only if the classes can be predicted.",
        ),
        _table(tables["features"], "features"),
        _doubtful(study),
        _section("To reproduce this", versions),
        t"<p><code>{command}</code></p>",
    ]
    report = page(f"Can the classes of {study.data.name} be predicted?", parts)
    contents: list[bytes | str] = [report, boxes, *(csv_text(*each) for each in tables.values())]
    return dict(zip(FILES, contents, strict=True))


def _roc(study: Study) -> Template:
    result, y, classes = study.result, study.result.data.y, study.result.data.classes
    names = [name for name in study.methods if result.results[name][0].probabilities is not None]
    truth, k = y[result.held_out(study.best)[0]], int(np.bincount(y).argmin())
    if classes is None or len(classes) > 2 or not names or np.ptp(truth) == 0:
        return t""
    scores = {
        name: np.concatenate([np.asarray(run.probabilities)[:, k] for run in result.results[name]])
        for name in names[:3]
    }
    curves = _figure(lambda ax: c.plots.plot_roc(truth, scores, k, ax), (5, 4.8))
    text = (
        f"The leading methods that give probabilities, over all the test sets, with {classes[k]} "
        "as positive."
    )
    return _section("ROC curves", text) + _image(curves, "ROC curves")


def _doubtful(study: Study) -> Template:
    title = "Samples that are usually misclassified"
    if (doubtful := doubtful_samples(study)) is None:
        return _section(
            title,
            "The classes are not all predicted well enough for a mistake to cast doubt on a label. "
            "samples.csv has each sample's record.",
        )
    text = (
        f"{len(doubtful.rows)} sample(s) were misclassified by {study.best} in most of their "
        "tests, although every class is predicted well. Their labels are worth checking. Removing "
        "them would flatter the error."
    )
    return _section(title, text) + _table(doubtful, "samples")


def _figure(draw: Callable[[Any], Any], size: tuple[float, float]) -> bytes:
    figure = Figure(size, layout="constrained")
    draw(figure.subplots())
    return png(figure)


def _text(text: str) -> Template:
    return t"<p>{text}</p>" if text else t""


def _section(title: str, *texts: str, items: Sequence[str] = ()) -> Template:
    listed = [t"<li>{item}</li>" for item in items]
    heading = t"<h2>{title}</h2>{[_text(text) for text in texts]}"
    return heading + t"<ul>{listed}</ul>" if items else heading


def _image(image: bytes, description: str) -> Template:
    encoded = base64.b64encode(image).decode()
    return t'<img alt="{description}" src="data:image/png;base64,{encoded}">'


def _table(table: Rows, name: str) -> Template:
    header, rows = table

    def cell(title: Any, value: Any) -> Template:
        if isinstance(value, float):
            value = format(value, ".1f" if title == "mean rank" else ".1%")
        return t"<td>{value}</td>"

    head = [t"<th>{title}</th>" for title in header]
    body = [t"<tr>{list(map(cell, header, row, strict=True))}</tr>" for row in rows[:MOST_ROWS]]
    more = f"{len(rows) - MOST_ROWS} more are in {name}.csv." if len(rows) > MOST_ROWS else ""
    shown = t'<div class="table"><table><tr>{head}</tr>{body}</table></div>{_text(more)}'
    return shown if rows else t""
