"""Three datasets that are fetched on request. Nothing else in the package uses the network.

They need the `data` extra. Files are kept in $CLASSICS_DATA, or else the user's cache folder.
datasets/README.md gives their sources.
"""

import os
import warnings
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
lazy import pooch
lazy import rdata

from classics.core.parallel import Progress
from classics.core.table import Table
from classics.data.dataset import Dataset


class Source(NamedTuple):
    """A file at a fixed commit of a public repository."""

    path: str
    sha256: str


HOST = "https://raw.githubusercontent.com"
SOURCES = {
    "lymphoma": Source(
        "cran/spls/e3a2ab62ead4c84f78baf81bd3ecda4e70316961/data/lymphoma.RData",
        "932cc4efeb7fff81b96233eb2e8fd55dc00aa0ccf25c672a4b957dded3c889a8",
    ),
    "microbiome": Source(
        "waldronlab/lefser/c39ec62c4780af94cffd6546eb404b0bace2ff83/data/zeller14.rda",
        "5c7b11eb68fe1a60ae4f95c9997b35b6304fd3c59e82f25e672c2d1876feb28e",
    ),
    "embryo": Source(
        "UCLouvain-CBIO/rWSBIM1322/782af41b081c3b900bf3575fe2bc6e8f3619b323/data/hiiragi2013df1.rda",
        "cbad15ebacd782fc0da7c6b497fea870f72e35c2cd437da484adc01892e7a95c",
    ),
}
PROBES = {
    "Fn1": "X1426642_at",
    "Timd2": "X1418765_at",
    "Fgf4": "X1420085_at",
    "Gata4": "X1418863_at",
    "Gata6": "X1425463_at",
    "Sox2": "X1416967_at",
}


class NotDownloadedError(FileNotFoundError):
    """A dataset is needed that has not been fetched."""


def fetch_lymphoma(download: bool = True) -> Dataset:
    """62 samples of DLBCL, FL and CLL on 4,026 genes, already imputed and standardised."""
    saved = _read("lymphoma", download)["lymphoma"]
    labels = np.array(["DLBCL", "FL", "CLL"])[saved["y"].astype(int)]
    return Dataset(Table(np.ascontiguousarray(saved["x"])), labels, "lymphoma", True)


def fetch_microbiome(adenomas: bool = True, download: bool = True) -> Dataset:
    """Stool samples of 156 French patients: 1,533 nested taxa, as percentages of the reads.

    Without `adenomas`, only the 53 with colorectal cancer and the 61 normal controls.
    """
    saved = _read("microbiome", download)["zeller14"]
    about = {name: np.asarray(column) for name, column in saved.colData.listData.items()}
    french = about["country"] == "FRA"
    counts = np.asarray(saved.assays.data.listData["exprs"], dtype=float).T[french]
    seen = counts.any(axis=0)
    shares = 100 * counts[:, seen] / about["number_reads"][french, None]
    disease, subtype = about["disease"][french], about["disease_subtype"][french]
    labels = np.select(
        [disease == "CRC", disease == "healthy", subtype == "smalladenoma"],
        ["cancer", "normal", "small adenoma"],
        "large adenoma",
    )
    X = Table(shares, saved.NAMES[seen].tolist(), None, saved.colData.rownames[french].tolist())
    data = Dataset(X, labels, "microbiome")
    return data if adenomas else data.subset(np.isin(labels, ["cancer", "normal"]))


def fetch_embryo(wild_type: bool = True, download: bool = True) -> Dataset:
    """66 wild-type mouse cells by embryonic day, on six genes; or all 101, with the knockouts."""
    (saved,) = _read("embryo", download).values()
    values = np.column_stack([saved[probe] for probe in PROBES.values()])
    X = Table(values, list(PROBES), None, saved["File.name"].tolist())
    data = Dataset(X, np.asarray(saved["Embryonic.day"], dtype=str), "embryo")
    return data.subset(np.asarray(saved["genotype"]) == "WT") if wild_type else data


def is_downloaded(name: str) -> bool:
    """Whether a dataset can be loaded without the network."""
    return _has_extra() and cached_file(name).is_file()


def cached_file(name: str) -> Path:
    """Where a dataset's file is, or will be."""
    folder = os.environ.get("CLASSICS_DATA") or pooch.os_cache("classics")
    return Path(folder).expanduser() / Path(SOURCES[name].path).name


def retrieve(name: str, download: bool = True, progress: Progress = None) -> Path:
    """The checked file. A download takes its place only once it is whole and has the right hash."""
    if not _has_extra():
        raise NotDownloadedError(
            f'The {name} data need an extra: pip install ".[data]" in the checkout, '
            f"then run: classics data {name}"
        )

    source, path = SOURCES[name], cached_file(name)
    if path.is_file() and pooch.file_hash(path) == source.sha256:
        return path
    if not download:
        state = f"in {path} are damaged" if path.exists() else "have not been downloaded"
        raise NotDownloadedError(f"The {name} data {state}. Run: classics data {name}")
    path.unlink(missing_ok=True)
    url, bar = f"{HOST}/{source.path}", _Bar(progress) if progress else False
    pooch.get_logger().setLevel("WARNING")
    try:
        downloader = pooch.HTTPDownloader(progressbar=bar, timeout=30)
        pooch.retrieve(url, source.sha256, path.name, path.parent, downloader=downloader)
    except ValueError:
        raise OSError(f"The download of {url} was corrupt, and was not kept.") from None
    except OSError as error:
        raise OSError(f"{url} could not be downloaded to {path.parent}: {error}") from None
    return path


def _has_extra() -> bool:
    return bool(find_spec("pooch") and find_spec("rdata"))


@dataclass
class _Bar:
    """What pooch expects of a progress bar."""

    show: Any
    total: int = 0
    done: int = 0

    def update(self, more: int) -> None:
        self.done += more
        if self.total:
            self.show(min(self.done, self.total), self.total)

    def reset(self) -> None:
        self.done = 0

    close = reset


def _read(name: str, download: bool) -> Any:
    path = retrieve(name, download)

    def factor(codes: Any, attributes: Any) -> Any:
        return attributes["levels"][np.ma.filled(codes, 0) - 1]

    with warnings.catch_warnings(action="ignore", category=UserWarning):  # of R's other classes
        return rdata.read_rda(path, constructor_dict={"factor": factor})
