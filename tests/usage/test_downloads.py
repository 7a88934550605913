"""Downloads, from a server on this machine, and the datasets that they give."""

import hashlib
import sys
import threading
from collections import Counter
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from classics.cli.main import main
from classics.data import downloads

CONTENT = b"the bytes of a dataset " * 500


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        status, body = self.server.reply
        self.server.requests += 1
        self.send_response(status)
        self.send_header("Content-Length", str(len(CONTENT)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *arguments):
        pass


@pytest.fixture
def server(tmp_path, monkeypatch):
    pytest.importorskip("pooch")
    pytest.importorskip("rdata")
    with HTTPServer(("127.0.0.1", 0), Handler) as running:
        running.reply, running.requests = (200, CONTENT), 0
        threading.Thread(target=running.serve_forever, args=[0.01]).start()
        source = downloads.Source("a/embryo.rda", hashlib.sha256(CONTENT).hexdigest())
        monkeypatch.setattr(downloads, "HOST", f"http://127.0.0.1:{running.server_port}")
        monkeypatch.setitem(downloads.SOURCES, "embryo", source)
        monkeypatch.setenv("CLASSICS_DATA", str(tmp_path))
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        yield running
        running.shutdown()


def test_a_file_is_fetched_once_with_progress_and_again_if_it_is_damaged(
    server, tmp_path, capsys, monkeypatch
):
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    assert main(["data", "embryo"]) == main(["data", "embryo"]) == main(["data"]) == 0
    printed = capsys.readouterr()
    assert "/11,500" in printed.err
    assert "embryo      downloaded" in printed.out
    assert server.requests == 1
    (tmp_path / "embryo.rda").write_text("damaged")
    assert downloads.retrieve("embryo").read_bytes() == CONTENT


@pytest.mark.filterwarnings(
    "ignore::ResourceWarning", "ignore::pytest.PytestUnraisableExceptionWarning"
)
@pytest.mark.parametrize(
    ("reply", "message"),
    [
        ((404, CONTENT), "404"),
        ((200, CONTENT.upper()), "corrupt"),
        ((200, CONTENT[:99]), "could not"),
    ],
    ids=["refused", "corrupt", "cut short"],
)
def test_a_failed_download_leaves_a_message_and_no_file(server, reply, message, tmp_path, capsys):
    server.reply = reply
    assert main(["data", "embryo"]) == 1
    assert message in capsys.readouterr().err
    assert not list(tmp_path.iterdir())


def test_other_commands_do_not_download(server, capsys):
    assert main(["compare", "embryo"]) == 1
    assert "classics data embryo" in capsys.readouterr().err
    assert server.requests == 0


@pytest.mark.parametrize(
    ("name", "p", "sizes"),
    [
        ("lymphoma", 4026, {"DLBCL": 42, "FL": 9, "CLL": 11}),
        (
            "microbiome",
            1533,
            {"cancer": 53, "normal": 61, "small adenoma": 27, "large adenoma": 15},
        ),
        ("embryo", 6, {"E3.25": 36, "E3.5": 22, "E4.5": 8}),
    ],
)
def test_the_downloaded_datasets_have_their_published_sizes(downloaded, name, p, sizes):
    data = downloaded(name)
    assert Counter(data.y) == sizes
    assert data.X.shape == (len(data.sample_names), p)
