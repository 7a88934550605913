"""What the commands write, and how they stop."""

import os
import signal
import stat
import subprocess
import sys
import time
from pathlib import Path

import pytest

from classics.cli.files import save
from classics.cli.main import main
from tests.manual import ROOT

pytestmark = pytest.mark.usefixtures("elsewhere")
posix = pytest.mark.skipif(os.name != "posix", reason="needs links, pipes and signals")
PREDICT = ["predict", "t.csv", "n.csv", "--label", "y", "--method", "LDA"]
COMPARE = ["compare", "t.csv", "--label", "y", "--splits", "2", "--methods", "LDA"]
COMMAND = [sys.executable, "-m", "classics"]
ENVIRONMENT = os.environ | {"PYTHONPATH": str(ROOT)}


@pytest.fixture(autouse=True)
def tables(elsewhere):
    Path("t.csv").write_text("u,v,y\n1,5,a\n2,7,a\n3,6,a\n7,6,b\n9,5,b\n8,7,b\n")
    Path("n.csv").write_text("id,u,v\nЖук,1,6\n")


def contents(folder):
    return {path.name: path.read_bytes() for path in Path(folder).iterdir() if path.is_file()}


def test_a_pipe_gets_utf8_whatever_its_default_encoding():
    environment = ENVIRONMENT | {"PYTHONIOENCODING": "cp1252"}
    done = subprocess.run([*COMMAND, *PREDICT], env=environment, capture_output=True, check=True)
    assert "Жук,a," in done.stdout.decode()
    assert "6 samples × 2 features" in done.stderr.decode()


@posix
@pytest.mark.parametrize("exists", [True, False])
@pytest.mark.parametrize("link", ["link.csv", "link"])
def test_a_link_stays_and_its_target_is_written(link, exists):
    if exists:
        Path("target.csv").write_text("old")
    Path(link).symlink_to("target.csv")
    assert main([*PREDICT, "--out", link]) == 0
    assert Path(link).is_symlink()
    assert "Жук,a," in Path("target.csv").read_text()


@posix
def test_a_link_to_a_folder_that_is_not_there_yet_is_followed():
    Path("out").symlink_to("far/away")
    assert main([*COMPARE, "--out", "out"]) == 0
    assert Path("far/away/report.html").is_file()


@posix
def test_a_private_file_stays_private_and_a_pipe_stays_a_pipe():
    Path("p.csv").touch(0o600)
    assert main([*PREDICT, "--out", "p.csv"]) == 0
    assert stat.S_IMODE(Path("p.csv").stat().st_mode) == 0o600
    os.mkfifo("pipe")
    with open(os.open("pipe", os.O_RDONLY | os.O_NONBLOCK), "rb") as pipe:
        assert main([*PREDICT, "--out", "pipe"]) == 0
        assert pipe.read() == Path("p.csv").read_bytes()


def test_a_folder_in_the_way_leaves_every_old_file(capsys):
    assert main([*COMPARE, "--out", "o"]) == 0
    Path("o/splits.csv").unlink()
    Path("o/splits.csv").mkdir()
    before = contents("o")
    assert main([*COMPARE, "--out", "o", "--splits", "3"]) == 1
    assert contents("o") == before
    assert "splits.csv is a folder" in capsys.readouterr().err
    assert main([*COMPARE, "--out", "t.csv/o"]) == 1
    assert "t.csv is not a folder" in capsys.readouterr().err


def test_a_file_that_cannot_be_moved_in_puts_the_others_back(monkeypatch):
    """As when a spreadsheet holds it open."""
    save({Path("o/a"): "old a", Path("o/c"): "old c"})
    replace = Path.replace

    def unless_locked(path, target):
        if "c" in (path.name, target.name):
            raise PermissionError
        return replace(path, target)

    monkeypatch.setattr(Path, "replace", unless_locked)
    with pytest.raises(PermissionError):
        save({Path("o", name): "new" for name in "abc"})
    assert contents("o") == {"a": b"old a", "c": b"old c"}


@posix
@pytest.mark.parametrize("how", ["SIGTERM", "SIGKILL"])
def test_no_worker_outlives_the_command(how):
    """The workers share its standard output, which so stays open until the last has gone."""
    line = [*COMMAND, "compare", "heart", "--jobs", "2", "--splits", "5000"]
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL, "start_new_session": True}
    with subprocess.Popen(line, env=ENVIRONMENT, **options) as command:
        command.stdout.readline()
        time.sleep(2)  # for the workers to start
        command.send_signal(getattr(signal, how))
        try:
            command.communicate(timeout=30)
        except subprocess.TimeoutExpired:
            os.killpg(command.pid, signal.SIGKILL)
            raise
    assert command.returncode != 0
    assert not Path("classics-results").exists()
