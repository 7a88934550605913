"""Writing results: whole or not at all, and with users' text kept as text."""

import csv
import io
import os
from collections.abc import Iterable, Mapping, Sequence
from html import escape
from pathlib import Path
from typing import Any

import numpy as np

STYLE = """
body { font: 17px/1.5 system-ui, sans-serif; color: #1b1b1b; background: white;
       max-width: 62em; margin: 2em auto; padding: 0 1em; overflow-wrap: anywhere }
h2 { margin-top: 2em; border-bottom: 1px solid #ccc } a { color: #0072B2 }
img { max-width: 100% } p { max-width: 48em } code { background: #f2f2f2; padding: 0 .2em }
.finding { border-left: 4px solid #E69F00; background: #fdf6e8; padding: .6em 1em }
.table { overflow-x: auto } table { border-collapse: collapse; font-variant-numeric: tabular-nums }
th, td { padding: .2em .8em; text-align: right; border-bottom: 1px solid #e4e4e4;
         overflow-wrap: normal }
th:first-child, td:first-child { text-align: left }
"""


def save(files: Mapping[Path, bytes | str], inputs: Iterable[Path] = ()) -> None:
    """Write all the files beside their places, and only then move them in."""
    check_not_inputs(files, inputs)
    drafts = {path: path.with_name(f".{path.name}.{os.getpid()}.part") for path in files}
    try:
        for path, content in files.items():
            path.parent.mkdir(parents=True, exist_ok=True)
            drafts[path].write_bytes(content.encode() if isinstance(content, str) else content)
        for path, draft in drafts.items():
            draft.replace(path)
    finally:
        for draft in filter(Path.exists, drafts.values()):
            draft.unlink()


def check_not_inputs(outputs: Iterable[Path], inputs: Iterable[Path]) -> None:
    """Refuse to write over a file that was read, under any of its names."""
    for given in inputs:
        for path in outputs:
            if path.exists() and path.samefile(given):
                raise ValueError(f"The results would overwrite {given}. Choose another --out.")


def csv_text(header: Sequence[Any], rows: Iterable[Sequence[Any]]) -> str:
    """A table in which a spreadsheet finds no formula."""
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(map(_cell, row) for row in (header, *rows))
    return text.getvalue()


def _cell(value: Any) -> str:
    if isinstance(value, float | np.floating):
        return "" if np.isnan(value) else f"{value:.8g}"
    text = str(value)
    is_inert = text in ("+", "-") or (text[1:].replace(".", "", 1).isdecimal() and text[0] in "+-")
    looks_like_formula = isinstance(value, str) and text.lstrip().startswith(tuple("=+-@"))
    return f"'{text}" if looks_like_formula and not is_inert else text


def png(figure: Any) -> bytes:
    """A figure as an image."""
    image = io.BytesIO()
    figure.savefig(image, format="png", dpi=110)
    return image.getvalue()


def page(title: str, parts: Iterable[str]) -> str:
    """An HTML page, from parts that are HTML already."""
    return (
        '<!doctype html>\n<html lang="en"><meta charset="utf-8">\n'
        '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
        f"<title>{escape(title)}</title><style>{STYLE}</style>\n<h1>{escape(title)}</h1>\n"
        + "\n".join(parts)
        + "\n</html>\n"
    )
