"""Cross-checks against values computed in R by the scripts in this folder."""

import json
from pathlib import Path


def values(name):
    """What NAME.R wrote."""
    return json.loads((Path(__file__).parent / "values" / f"{name}.json").read_text("utf-8"))
