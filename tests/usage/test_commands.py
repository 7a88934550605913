"""The `classics` command, called as users call it."""

import json
import subprocess
import sys

import pytest

import classics as c
from classics.cli.main import main

pytestmark = pytest.mark.usefixtures("elsewhere")


def printed(capsys, line):
    assert main(line.split()) == 0
    return capsys.readouterr().out


def test_help_and_version(capsys, request):
    assert "compare" in printed(capsys, "")
    command = [sys.executable, "-m", "classics", "--version"]
    said = subprocess.check_output(command, cwd=request.config.rootpath, text=True)
    assert said.split() == ["classics", c.__version__]


def test_compare_prints_a_table_saves_the_plot_and_goes_on_past_a_failure(capsys, tmp_path):
    text = printed(capsys, "compare leukemia --splits 3 --out results")
    assert "72 samples × 3,571 features" in text
    assert "QDA could not be fitted" in text
    assert {"DLDA", "kNN", "Majority"} <= {line.split()[0] for line in text.splitlines() if line}
    assert (tmp_path / "results/errors.png").read_bytes().startswith(b"\x89PNG")


def test_the_seed_is_fixed_unless_it_is_given(capsys):
    line = "compare heart --splits 4 --methods dlda,KNN --json"
    first, again, other = (json.loads(printed(capsys, line + s)) for s in ("", "", " --seed 1"))
    assert list(first["methods"]) == ["DLDA", "kNN", "Majority"]
    assert first["methods"] == again["methods"] != other["methods"]


def test_progress_shows_on_a_terminal_alone(capsys, monkeypatch):
    main(["compare", "diabetes", "--splits", "3", "--methods", "LDA"])
    assert capsys.readouterr().err == ""
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    main(["compare", "diabetes", "--splits", "3", "--methods", "LDA"])
    assert "2/3" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("compare leukaemia", "Did you mean 'leukemia'"),
        ("compare prostate", "continuous"),
        ("compare heart --methods DLAD", "Did you mean 'DLDA'"),
        ("compare heart --out taken", "taken"),
    ],
)
def test_a_mistake_gets_a_message(line, message, capsys, tmp_path):
    (tmp_path / "taken").touch()
    assert main(line.split()) == 1
    assert message in capsys.readouterr().err
