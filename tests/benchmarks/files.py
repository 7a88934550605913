"""The table reader beside pandas, and the commands."""

import gzip
import tempfile
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

import classics as c
from tests.benchmarks.harness import Job, Peer, classes_data
from tests.benchmarks.programs import python


def text_of(n, p):
    X, y, _, _ = classes_data(n, p)
    frame = pd.DataFrame(X, [f"s{i}" for i in range(n)], [f"g{j}" for j in range(p)])
    return frame.assign(y=np.array(["no", "yes"])[y]).round(4)


def jobs():
    wide = text_of(500, 20_000)
    plain = wide.to_csv()
    forms = {
        "plain": (plain, {}, {}),
        "gzip": (gzip.compress(plain.encode(), 1), {}, {"compression": "gzip"}),
        "decimal commas": (
            plain.replace(",", ";").replace(".", ","),
            {},
            {"sep": ";", "decimal": ","},
        ),
        "missing values": (plain.replace(",0.5,", ",NA,").replace(",0.501,", ",,"), {}, {}),
        "features in rows": (wide.T.to_csv(), {"transpose": True}, {}),
        "tall": (text_of(500_000, 10).to_csv(), {}, {}),
    }
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "table.csv")
        for name, (content, ours, theirs) in forms.items():
            path.write_bytes(content if isinstance(content, bytes) else content.encode())
            peer = Peer(
                "pandas",
                [partial(pd.read_csv, path, index_col=0, **theirs)],
            )
            size = "500,000 × 10" if name == "tall" else "500 × 20,000"
            yield Job(
                f"Read a table, {name}", size, partial(c.read_table, path, "y", **ours), [peer]
            )

        text_of(100, 5000).to_csv(path)
        compare = ["-m", "classics", "compare", path, "--label", "y", "--out", folder]
        yield Job(
            "classics compare FILE --jobs 2",
            "100 × 5,000",
            python(*compare, "--jobs", "2"),
            [Peer("one job", [python(*compare)])],
        )
        yield Job(
            "classics predict",
            "100 × 5,000",
            python("-m", "classics", "predict", path, path, "--label", "y"),
        )
        yield Job(
            "classics simulate all",
            "",
            python("-m", "classics", "simulate", "all", "--out", folder),
        )
        yield Job("classics data", "", python("-m", "classics", "data"))
