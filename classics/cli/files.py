"""Writing results: whole or not at all, and with users' text kept as text."""

import csv
import io
import os
import shutil
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np


def save(files: Mapping[Path, bytes | str], inputs: Sequence[Path] = ()) -> None:
    """Write all the files or none: each beside its place, and only then move them in."""
    check_writable(files, inputs)
    drafts: dict[Path, Path] = {}
    try:
        for path, content in files.items():
            data = content.encode() if isinstance(content, str) else content
            if path.exists() and not path.is_file():  # a pipe or a device cannot be replaced
                path.write_bytes(data)
                continue
            target = path.resolve()  # a link stays, and leads to the new file
            target.parent.mkdir(parents=True, exist_ok=True)
            drafts[target] = _beside(target, "part")
            drafts[target].write_bytes(data)
            if target.exists():
                shutil.copymode(target, drafts[target])
        _move_in(drafts)
    finally:
        for draft in drafts.values():
            draft.unlink(missing_ok=True)


def _move_in(drafts: dict[Path, Path]) -> None:
    """Put each draft in its target's place. If one fails, put the old files back."""
    old = {target: _beside(target, "old") for target in drafts if target.exists()}
    try:
        for target, draft in drafts.items():
            if target in old:
                target.replace(old[target])
            draft.replace(target)
    except BaseException:
        for target in drafts:
            if target not in old:
                target.unlink(missing_ok=True)
            elif old[target].exists():
                old[target].replace(target)
        raise
    for kept in old.values():
        kept.unlink()


def _beside(path: Path, suffix: str) -> Path:
    return path.with_name(f".{path.name}.{os.getpid()}.{suffix}")


def check_writable(outputs: Iterable[Path], inputs: Sequence[Path]) -> None:
    """Refuse a place that cannot be written, or that is a file that was read, by any name."""
    for path in outputs:
        target = path if path.exists() else path.resolve()
        nearest = next(each for each in (target, *target.parents) if os.path.lexists(each))
        if path.is_dir():
            trouble = f"{path} is a folder, so a file cannot be saved under that name."
        elif nearest != target and not nearest.is_dir():
            trouble = f"{path} cannot be saved, because {nearest} is not a folder."
        elif not os.access(nearest, os.W_OK):
            trouble = f"{path} cannot be saved, because {nearest} may not be written."
        elif same := [given for given in inputs if path.exists() and path.samefile(given)]:
            trouble = f"The results would overwrite {same[0]}."
        else:
            continue
        raise ValueError(f"{trouble} Choose another --out.")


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
