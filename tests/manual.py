"""Run the examples of the manual. `python -m tests.manual [PAGE ...]` rewrites what they show.

The `python` blocks of a page run in order. A `text` block right after one is what it prints,
and an image right after that is the figure that it draws.
"""

import contextlib
import io
import re
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
EXAMPLE = re.compile(
    r"```python\n(?P<code>.*?)```\n"
    r"(?:\n```text\n(?P<printed>.*?)```\n)?"
    r"(?:\n!\[[^\]]*\]\((?P<figure>[^)]+)\)\n)?",
    re.DOTALL,
)


def run_examples(page, save_figures=False):
    """The text of the page, with what its examples print now."""
    from matplotlib import pyplot

    names = {}

    def run(example):
        with contextlib.redirect_stdout(io.StringIO()) as printed:
            exec(compile(example["code"], str(page), "exec"), names)
        if example["figure"]:
            assert pyplot.get_fignums(), f"Nothing draws {example['figure']}"
            if save_figures:
                pyplot.savefig(page.parent / example["figure"], dpi=90)
        pyplot.close("all")
        if example["printed"] is None:
            return example[0]
        start, end = (position - example.start() for position in example.span("printed"))
        return example[0][:start] + printed.getvalue() + example[0][end:]

    with tempfile.TemporaryDirectory() as scratch, contextlib.chdir(scratch):
        return EXAMPLE.sub(run, page.read_text("utf-8"))


if __name__ == "__main__":
    for page in [Path(name).resolve() for name in sys.argv[1:]] or PAGES:
        page.write_text(run_examples(page, save_figures=True), "utf-8")
