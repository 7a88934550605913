"""python -m tests.benchmarks [GROUP ...] [--only WORD] [--alone] [--save FILE]"""

import argparse
import importlib
import json
import os
import warnings
from pathlib import Path

for variable in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"):
    os.environ[variable] = "1"

from tests.benchmarks.harness import measure  # noqa: E402

GROUPS = ["discriminants", "neighbours", "trees", "linear", "others", "programs"]


def duration(seconds):
    return f"{seconds:.2f} s" if seconds >= 1 else f"{seconds * 1e3:.3g} ms"


def line(row):
    peers = []
    for peer in row["peers"]:
        short = ", **short**" if peer["goal"] and peer["ratio"] < peer["goal"] else ""
        goal = f" (goal {peer['goal']:g}{short})" if peer["goal"] else ""
        peers.append(f"{peer['name']} {peer['ratio']:.{1 if peer['ratio'] >= 2 else 2}f}{goal}")
    losses = [f"{each['loss']:.4g}" for each in [row, *row["peers"]] if each["loss"] is not None]
    cells = [
        row["job"],
        row["size"],
        duration(row["seconds"]),
        f"{row['peak']:.0f}",
        "; ".join(peers),
        " / ".join(losses),
    ]
    return f"| {' | '.join(cells)} |"


def main():
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("groups", nargs="*", default=GROUPS, help=", ".join(GROUPS))
    parser.add_argument("--only", default="", help="the jobs with this in their name or size")
    parser.add_argument("--alone", action="store_true", help="do not run the peers")
    parser.add_argument("--save", type=Path, help="write the rows as JSON")
    options = parser.parse_args()
    warnings.simplefilter("ignore")
    rows = []
    print(
        "| Job | n × p | Time | Peak MB | Peer's time ÷ ours | Loss: ours / peers' |\n"
        + "|---" * 6
        + "|"
    )
    for group in options.groups:
        for job in importlib.import_module(f"tests.benchmarks.{group}").jobs():
            if options.only in f"{job.name} {job.size}":
                rows.append(measure(job, not options.alone) | {"group": group})
                print(line(rows[-1]), flush=True)
    if options.save:
        options.save.write_text(json.dumps(rows, indent=1))


if __name__ == "__main__":
    main()
