"""Imports run one way, algorithms need NumPy alone, and every folder is installed."""

import ast
import configparser
import subprocess
import sys

import pytest

from tests.manual import ROOT

METHODS = ["discriminant", "neighbors", "trees", "linear", "nonlinear", "ensembles"]
LAYERS = [
    ["numerics"],
    ["core"],
    [*METHODS, "preprocessing", "data"],
    ["assessment"],
    ["study"],
    ["plots"],
    ["cli"],
]
HEIGHT = {folder: height for height, layer in enumerate(LAYERS) for folder in layer}
MAY_ALSO_IMPORT = {
    "plots": {"matplotlib"},
    "cli": {"matplotlib", "distributed"},
    "core/interop.py": {"sklearn"},
    "data/downloads.py": {"pooch", "rdata"},
}
SOURCES = sorted((ROOT / "classics").glob("*/*.py"))


def imports(path):
    for node in ast.walk(ast.parse(path.read_text("utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name.split(".") for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield node.module.split(".")


def test_imports_run_one_way_and_stay_within_the_dependencies():
    for path in SOURCES:
        folder = path.parent.name
        extra = MAY_ALSO_IMPORT.get(folder) or MAY_ALSO_IMPORT.get(f"{folder}/{path.name}", set())
        for top, *inner in imports(path):
            if top == "classics":
                assert HEIGHT[inner[0] if inner else "cli"] <= HEIGHT[folder], (path, inner)
            else:
                assert top in {"numpy", *sys.stdlib_module_names, *extra}, (path, top)


def test_methods_never_print_or_open_files():
    for path in SOURCES:
        if path.parent.name not in ("cli", "data"):
            tree = ast.parse(path.read_text("utf-8"))
            assert not {node.id for node in ast.walk(tree) if isinstance(node, ast.Name)} & {
                "print",
                "open",
            }, path


@pytest.mark.parametrize("where", ["checkout", "elsewhere"])
def test_importing_the_package_loads_only_numpy_and_finds_its_data(where, tmp_path):
    program = (
        f"import sys; sys.path.append({str(ROOT)!r}); before = set(sys.modules); import classics;"
        "classics.load_diabetes();"
        "loaded = {name.split('.')[0] for name in set(sys.modules) - before};"
        "print(*sorted(loaded - sys.stdlib_module_names))"
    )
    folder = ROOT if where == "checkout" else tmp_path
    printed = subprocess.check_output([sys.executable, "-c", program], cwd=folder, text=True)
    assert [name for name in printed.split() if "cython" not in name] == ["classics", "numpy"]


def test_every_folder_of_the_package_is_installed():
    setup = configparser.ConfigParser()
    setup.read(ROOT / "setup.cfg")
    listed = set(setup["options"]["packages"].split())
    assert {f"classics.{path.parent.name}" for path in SOURCES} <= listed
