"""A study as files: one page that needs no network, its box plots, and its tables."""

import base64
import platform
from collections.abc import Callable
from html import escape
from typing import Any

import numpy as np
lazy import matplotlib
lazy from matplotlib.figure import Figure

import classics as c
from classics.cli.files import csv_text, page, png
from classics.cli.study import Rows, Study, ranked

TABLES = ("methods", "splits", "confusion", "features", "samples")
FILES = ("report.html", "errors.png", *(f"{name}.csv" for name in TABLES))
MOST_ROWS = 25


def report_files(study: Study, design: str, command: str) -> dict[str, bytes | str]:
    """The contents of FILES."""
    tables, result = {name: getattr(study, name)() for name in TABLES}, study.result
    boxes = _figure(lambda ax: c.plots.plot_errors(result, ax), (7, 1.2 + 0.38 * len(result)))
    header, rows = tables["samples"]
    doubtful = [row for row in rows if row[3] > 0.5]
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
        f'<p class="finding">{escape(" ".join(study.finding()))}</p>',
        _section("What was read", items=study.notes),
        _section("The methods", design, nesting or "", items=[*failures, *study.cautions]),
        _table(tables["methods"], "methods"),
        _image(boxes, "Box plots of each method's test errors"),
        _text("The splits overlap, so their spread is not a confidence interval for the error."),
        _section(
            f"Which classes {study.best} confuses", "Test predictions, counted over all the splits."
        ),
        _table(tables["confusion"], "confusion"),
        *_roc(study),
        _section(
            "Features",
            "The share of the learning sets in which each was selected, by the ratio of its "
            "variance between classes to that within. Noise is selected too, so this means "
            "something only if the classes can be predicted.",
        ),
        _table(tables["features"], "features"),
        _section(
            "Samples that are usually misclassified",
            f"{len(doubtful)} sample(s) were misclassified by {study.best} in most of their "
            "tests. If the others are predicted well, check these labels. Removing them would "
            "flatter the error.",
        ),
        _table((header, doubtful), "samples"),
        _section("To reproduce this", versions),
        f"<p><code>{escape(command)}</code></p>",
    ]
    report = page(f"Can the classes of {study.data.name} be predicted?", parts)
    return dict(
        zip(FILES, (report, boxes, *(csv_text(*tables[name]) for name in TABLES)), strict=True)
    )


def _roc(study: Study) -> list[str]:
    result, y, classes = study.result, study.result.data.y, study.result.data.classes
    names = [name for name in ranked(result) if result.results[name][0].probabilities is not None][
        :3
    ]
    truth, k = y[result.held_out(study.best)[0]], int(np.bincount(y).argmin())
    if classes is None or len(classes) > 2 or not names or np.ptp(truth) == 0:
        return []
    scores = {
        n: np.concatenate([np.asarray(r.probabilities)[:, k] for r in result.results[n]])
        for n in names
    }
    curves = _figure(lambda ax: c.plots.plot_roc(truth, scores, k, ax), (5, 4.8))
    text = (
        f"The leading methods that give probabilities, over all the test sets, with {classes[k]} "
        "as positive."
    )
    return [_section("ROC curves", text), _image(curves, "ROC curves")]


def _figure(draw: Callable[[Any], Any], size: tuple[float, float]) -> bytes:
    figure = Figure(size, layout="constrained")
    draw(figure.subplots())
    return png(figure)


def _text(text: str) -> str:
    return f"<p>{escape(text)}</p>" if text else ""


def _section(title: str, *texts: str, items: list[str] | None = None) -> str:
    listed = "".join(f"<li>{escape(item)}</li>" for item in items or [])
    return f"<h2>{escape(title)}</h2>{''.join(map(_text, texts))}{listed and f'<ul>{listed}</ul>'}"


def _image(image: bytes, description: str) -> str:
    encoded = base64.b64encode(image).decode()
    return f'<img alt="{escape(description)}" src="data:image/png;base64,{encoded}">'


def _table(table: Rows, name: str) -> str:
    header, rows = table

    def line(tag: str, row: list[Any]) -> str:
        cells = (
            f"{cell:{'.1f' if title == 'mean rank' else '.1%'}}"
            if isinstance(cell, float)
            else str(cell)
            for title, cell in zip(header, row, strict=True)
        )
        return f"<tr>{''.join(f'<{tag}>{escape(cell)}</{tag}>' for cell in cells)}</tr>"

    body = line("th", header) + "".join(line("td", row) for row in rows[:MOST_ROWS])
    more = f"{len(rows) - MOST_ROWS} more are in {name}.csv." if len(rows) > MOST_ROWS else ""
    return f'<div class="table"><table>{body}</table></div>{_text(more)}' if rows else ""
