"""Running the lessons, the gallery and the window."""

import csv
import inspect
import os
import re
import subprocess
import sys

import pytest

from classics.cli import explore, simulate
from classics.cli.lessons import Lesson
from classics.cli.main import main
from classics.data.downloads import NotDownloadedError
from tests.manual import ROOT

SMALL = {
    "replicates": 3,
    "splits": 2,
    "folds": 3,
    "repeats": 1,
    "points": 100,
    "trees": 30,
    "rounds": 9,
}


def test_every_script_is_listed_and_reads_as_a_lesson(capsys):
    assert {path.stem for path in (ROOT / "simulations").glob("[a-z]*.py")} == set(simulate.NAMES)
    assert main(["simulate"]) == 0
    listed = capsys.readouterr().out
    for lesson in map(Lesson.named, simulate.NAMES):
        assert lesson.title in listed
        openings = [text.split(".")[0] for text in lesson.paragraphs]
        assert openings == ["The question", "The experiment", "What to notice", "What to change"]


@pytest.mark.parametrize("name", simulate.NAMES)
def test_a_lesson_writes_its_figure_and_numbers_and_states_its_finding(name, tmp_path):
    lesson = Lesson.named(name)
    sizes = {
        k: SMALL[k] for k in SMALL.keys() & inspect.signature(lesson.script["compute"]).parameters
    }
    try:
        finding = lesson.run(tmp_path, **sizes)
    except NotDownloadedError as error:
        pytest.skip(str(error))
    assert re.search(r"\d\.\d", finding)
    assert not re.search(r"\bnan\b", finding)
    assert (tmp_path / f"{name}.png").stat().st_size > 20_000
    header, *rows = csv.reader((tmp_path / f"{name}.csv").read_text("utf-8").splitlines())
    assert {len(row) for row in rows} == {len(header)}


def test_a_script_and_the_command_do_the_same(tmp_path, capsys):
    options = ["--seed", "4", "--points", "50", "--out"]
    script = [sys.executable, ROOT / "simulations/cube_shell.py", *options, tmp_path / "a"]
    printed = subprocess.check_output(script, text=True, env=os.environ | {"PYTHONPATH": str(ROOT)})
    assert main(["simulate", *options, str(tmp_path / "b"), "cube_shell"]) == 0
    assert capsys.readouterr().out.split("Saved")[0] == printed.split("Saved")[0]
    assert (tmp_path / "a/cube_shell.csv").read_text() == (
        tmp_path / "b/cube_shell.csv"
    ).read_text()


def test_the_gallery_needs_no_network_and_names_what_it_leaves_out(tmp_path, monkeypatch, capsys):
    monkeypatch.setenv("CLASSICS_DATA", str(tmp_path))
    monkeypatch.setattr(simulate, "TOPICS", {"Some": "cube_shell embryo_stages"})
    assert main(["simulate", "all", "--out", str(tmp_path)]) == 0
    page = (tmp_path / "index.html").read_text("utf-8")
    assert "classics data embryo" in page
    assert "classics data embryo" in capsys.readouterr().out
    assert re.findall(r'(?:src|href)="([^#"]+)"', page) == ["cube_shell.png", "cube_shell.csv"]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("explore", "no display"),
        ("simulate cube_shell --show", "no display"),
        ("simulate cube", "no simulation"),
    ],
)
def test_a_message_without_a_display_or_a_lesson(line, message, capsys):
    assert main(line.split()) == 1
    assert message in capsys.readouterr().err


def test_the_slider_moves_the_regions_and_the_errors_of_every_method(pyplot):
    window = explore.Explorer(pyplot.figure(), *explore.two_features(None, None, 0), "knn", 0)
    for position in range(len(explore.LADDERS)):
        window.buttons.set_active(position)
        pictures = []
        for step in (0, window.slider.valmax):
            window.slider.set_val(step)
            assert f"{window.held_out[step]:.3f}" in window.plane.get_title()
            pictures.append(window.plane.images[0].get_array())
        assert (pictures[0] != pictures[1]).any()
        assert window.training[-1] < min(window.training[0], window.held_out[-1])


def test_a_lesson_says_how_small_its_options_may_be(tmp_path, capsys):
    out = ["--out", str(tmp_path)]
    assert main(["simulate", "forest_insight", "--swapped", "0", "--trees", "30", *out]) == 0
    assert "0 of the 0 swapped" in capsys.readouterr().out
    assert main(["simulate", "--rote_learning"]) == 1
