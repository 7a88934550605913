"""Read a file of new samples with what was learned from the training file."""

import numpy as np

from classics.core.table import Table
from classics.core.text import listing
from classics.data.cells import Cells
from classics.data.columns import Column
from classics.data.dataset import Dataset
from classics.data.identifiers import is_identifier
from classics.data.notation import Notation, folded, guess_notation, is_gap
from classics.numerics.arrays import Array

TRUTH = dict.fromkeys(["true", "t", "wahr", "vrai", "yes", "1"], True)
TRUTH |= dict.fromkeys(["false", "f", "falsch", "faux", "no", "0"], False)


def named_by_position(cells: Cells, like: Dataset) -> Cells:
    """Without a header: the training file's columns or only its features, with or without label."""
    label, features = like.reading.label, set(like.feature_names)
    full = list(like.reading.columns or like.feature_names)
    bare = [name for name in full if name in features or name == label]
    layouts = [full, bare, *([name for name in each if name != label] for each in (full, bare))]
    classes = None if like.y.dtype.kind == "f" else tuple(map(str, np.unique(like.y)))
    wide = [tuple(names) for names in layouts if len(names) == len(cells.names)]
    fitting = {n for n in wide if label not in n or _fits(Column(cells, n.index(label)), classes)}
    if len(fitting) != 1:
        raise ValueError(
            f"{cells.path} has no header, and it is not clear which its {len(cells.names)} columns "
            f"are. Give it a header, or the columns of {like.name}: {listing(full, 8)}."
        )
    return cells._replace(names=list(fitting.pop()))


def identifiers_like(cells: Cells, like: Dataset, columns: list[int]) -> list[int]:
    """Among these columns, the training file's identifiers and any that only this file has."""
    seen = {*like.reading.columns, *like.feature_names}
    learned = [j for j in columns if cells.names[j] in like.reading.identifiers]
    unseen = [j for j in columns if cells.feature_name(j) not in seen]
    return sorted({*learned, *(j for j in unseen if j == 0 or is_identifier(cells, j))})


def features_like(cells: Cells, like: Dataset, given: Notation | None) -> Table:
    """The training file's features, each of the type that it had there."""
    columns = _same_columns(cells, like.feature_names)
    numeric = [j for k, j in enumerate(columns) if k not in like.X.levels]
    if given is None:
        sample = cells.text[:1000, np.array(numeric[:200], dtype=int)]
        cells = cells._replace(notation=guess_notation(sample, False, like.reading.notation))
    # What looks like R's row names may be a last cell too many, if all fits one cell earlier.
    earlier = (_fits(Column(cells, j - 1), like.X.levels.get(k)) for k, j in enumerate(columns))
    if cells.may_be_shifted and not like.reading.may_be_shifted and all(earlier):
        raise cells.shift_error()
    X, levels = np.empty((len(cells.text), len(columns))), {}
    for k, j in enumerate(columns):
        if k in like.X.levels:
            X[:, k], levels[k] = _as_learned(Column(cells, j), like.X.levels[k])
        else:
            X[:, k] = Column(cells, j).as_numbers()
    return Table(X, like.feature_names, levels)


def _fits(column: Column, levels: tuple[str, ...] | None) -> bool:
    """Whether a column holds only these levels, or without any only numbers."""
    return not column.words if levels is None else _as_learned(column, levels)[1] == levels


def _same_columns(cells: Cells, names: list[str]) -> list[int]:
    """By name. A name that occurs twice is ambiguous unless the order is the same."""
    own, wanted = list(map(cells.feature_name, range(len(cells.names)))), set(names)
    found = [j for j, name in enumerate(own) if name in wanted]
    if [own[j] for j in found] == names:
        return found
    if absent := sorted(wanted.difference(own)):
        hint = cells.hint(absent[0], taken=wanted)
        raise ValueError(f"{cells.path} lacks the feature(s) {listing(absent)}.{hint}")
    if not len(found) == len(wanted) == len(names):
        raise ValueError(f"{cells.path}: features share a name. Rename them, or keep their order.")
    position = {own[j]: j for j in found}
    return [position[name] for name in names]


def _as_learned(column: Column, learned: tuple[str, ...]) -> tuple[Array, tuple[str, ...]]:
    """Codes and levels: the learned ones, however they are spelled here, and then any new ones."""
    is_true_or_false = all(folded(level) in TRUTH for level in learned)

    def meaning(text: str) -> str | float:
        number = Notation().numbers([text.replace(",", ".")])[0]
        word = folded(text) if np.isnan(number) else f"{number:.17g}"
        return TRUTH.get(word, word) if is_true_or_false else word

    meanings = [meaning(level) for level in learned]
    levels, code = list(learned), {level: k for k, level in enumerate(learned)}
    for text in sorted(set(column.texts) - set(learned)):
        if meanings.count(meaning(text)) == 1:
            code[text] = meanings.index(meaning(text))
        elif not is_gap(text):
            code[text] = len(levels)
            levels.append(text)
    return np.array([code.get(text, np.nan) for text in column.texts]), tuple(levels)
