"""The five datasets that come with the package. datasets/README.md gives their sources."""

import csv
import gzip
from contextlib import suppress
from pathlib import Path

import numpy as np

from classics.core.features import as_table
from classics.core.table import Table
from classics.data.dataset import Dataset
from classics.numerics.arrays import Array


def packaged_folder(installed: str, in_checkout: str) -> Path:
    """A folder that is inside the package once installed, and beside it in a checkout."""
    package = Path(__file__).resolve().parents[1]
    return package / installed if (package / installed).is_dir() else package.parent / in_checkout


def load_diabetes() -> Dataset:
    """145 adults, 5 clinical measurements; normal, chemical or overt diabetes."""
    return Dataset(*_read("diabetes.csv", "group"), "diabetes")


def load_heart() -> Dataset:
    """303 patients, 13 features, some categorical or missing; disease absent or present."""
    return Dataset(*_read("heart.csv", "diameter narrowing"), "heart")


def load_prostate() -> Dataset:
    """97 men, 8 clinical measurements; the response is the log of prostate-specific antigen."""
    X, y = _read("prostate.csv", "lpsa")
    return Dataset(X, y.astype(float), "prostate")


def load_leukemia(classes: int = 3, raw: bool = False) -> Dataset:
    """72 samples of B-ALL, T-ALL and AML, or with `classes=2` of ALL and AML.

    Unless `raw`, the 7,129 probes are prepared as by Dudoit, Fridlyand and Speed: clipped to
    [100, 16000], filtered to the 3,571 that vary, logged, and standardised by sample. None
    of this looks at the labels. S01 to S38 are Golub's learning set.
    """
    if classes not in (2, 3):
        raise ValueError(f"classes must be 2 or 3, not {classes!r}.")
    X, y = _read("leukemia.csv.gz", "class")
    if not raw:
        X = X.with_values(np.clip(X, 100, 16000))
        high, low = X.max(axis=0), X.min(axis=0)
        X = _standardised_samples(np.log10(X[:, (high / low > 5) & (high - low > 500)]))
    return Dataset(X, y if classes == 3 else np.where(y == "AML", "AML", "ALL"), "leukemia", True)


def load_nci60(raw: bool = False) -> Dataset:
    """61 cell lines from 8 kinds of tumour, on 6,830 genes, standardised by sample.

    With `raw`, all 64 lines, with the labels and values as published. Otherwise the two
    prostate lines and the unknown one are dropped, and four replicates join their classes.
    """
    X, y = _read("nci60.csv.gz", "class")
    if raw:
        return Dataset(X, y, "nci60", True)
    y = np.where(np.char.startswith(y, "K562"), "LEUKEMIA", y)
    y = np.where(np.char.startswith(y, "MCF7"), "BREAST", y)
    kept = ~np.isin(y, ["PROSTATE", "UNKNOWN"])
    return Dataset(_standardised_samples(X[kept]), y[kept], "nci60", True)


def _standardised_samples(X: Array) -> Table:
    centred = X - X.mean(axis=1, keepdims=True)
    return as_table(centred / centred.std(axis=1, ddof=1, keepdims=True))


def _read(file: str, response: str) -> tuple[Table, Array]:
    path = packaged_folder("bundled", "datasets") / file
    with (gzip.open if file.endswith(".gz") else open)(path, "rt", encoding="utf-8") as lines:
        header, *rows = csv.reader(lines)
    first = header.index(response) + 1
    cells = np.array([row[first:] for row in rows], dtype=object)
    cells[cells == ""] = None
    try:
        X = as_table(cells.astype(float))
    except ValueError:  # some columns hold words, and those stay as they are
        for column in cells.T:
            with suppress(ValueError):
                column[:] = column.astype(float)
        X = as_table(cells)
    samples = [row[0] for row in rows] if first > 1 else None
    return Table(X, header[first:], X.levels, samples), np.array([row[first - 1] for row in rows])
