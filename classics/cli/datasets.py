"""`classics data`: list the datasets, and fetch those that do not come with the package."""

import argparse
from collections.abc import Callable
from functools import partial
from typing import Any

import classics as c
from classics.cli.terminal import progress_bar
from classics.core.text import suggestion
from classics.data.downloads import SOURCES, is_downloaded, retrieve

DATASETS: dict[str, tuple[Callable[[], c.Dataset], str]] = {
    "leukemia": (c.load_leukemia, "72 samples × 3,571 genes; B-ALL, T-ALL, AML"),
    "leukemia2": (partial(c.load_leukemia, classes=2), "the same as ALL and AML"),
    "nci60": (c.load_nci60, "61 cell lines × 6,830 genes; 8 kinds of tumour"),
    "diabetes": (c.load_diabetes, "145 adults × 5 measurements; 3 classes"),
    "heart": (c.load_heart, "303 patients × 13 features, some categorical or missing"),
    "prostate": (c.load_prostate, "97 men × 8 measurements; a continuous response"),
    "lymphoma": (partial(c.fetch_lymphoma, download=False), "62 samples × 4,026 genes; 3 classes"),
    "microbiome": (
        partial(c.fetch_microbiome, download=False),
        "156 stools × 1,533 taxa; 4 classes",
    ),
    "embryo": (partial(c.fetch_embryo, download=False), "66 mouse cells × 6 genes; 3 stages"),
}


def register(commands: Any) -> None:
    """Add the command and its options."""
    parser = commands.add_parser("data", help="list the datasets, or download some")
    parser.add_argument("names", nargs="*", metavar="NAME", help="datasets to download, or 'all'")
    parser.set_defaults(run=run)


def run(options: argparse.Namespace) -> None:
    """Fetch the named datasets, or with no names list them all."""
    names = [_known(name) for name in (SOURCES if "all" in options.names else options.names)]
    for name in names:
        if name in SOURCES:
            print(f"{name} is in {retrieve(name, progress=progress_bar(name))}")
        else:
            print(f"{name} comes with the package.")
    if not names:
        for name, (_, about) in DATASETS.items():
            fetched = "downloaded" if name in SOURCES and is_downloaded(name) else "to download"
            print(f"{name:12}{fetched if name in SOURCES else 'bundled':13}{about}")
        print("\nTo download: classics data NAME, or classics data all")


def load(name: str) -> c.Dataset:
    """A dataset of classes by name, without using the network."""
    if name == "prostate":
        raise ValueError("The response of prostate is continuous, but classes are needed.")
    return DATASETS[_known(name)][0]()


def _known(name: str) -> str:
    if name not in DATASETS:
        known = ", ".join(DATASETS)
        raise ValueError(f"There is no dataset {name!r}.{suggestion(name, DATASETS)} Try {known}.")
    return name
