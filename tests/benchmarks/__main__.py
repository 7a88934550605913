"""python -m tests.benchmarks [GROUP ...] [--only WORD] [--alone] [--save FILE] [--chart FILE]"""

import argparse
import importlib
import json
import statistics
import warnings
from pathlib import Path

from tests.benchmarks.chart import against_scikit_learn, draw
from tests.benchmarks.harness import measure

GROUPS = [
    "discriminants",
    "neighbours",
    "trees",
    "linear",
    "others",
    "using",
    "untuned",
    "files",
    "programs",
]


def duration(seconds):
    return f"{seconds:.2f} s" if seconds >= 1 else f"{seconds * 1e3:.3g} ms"


def line(row):
    peers = []
    for peer in row["peers"]:
        peers.append(f"{peer['name']} {peer['ratio']:.{1 if peer['ratio'] >= 2 else 2}f}")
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
    parser.add_argument("--chart", type=Path, help="draw the ratios to scikit-learn")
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
    if (ratios := against_scikit_learn(rows)) and not options.only:
        mean = statistics.geometric_mean(each for group in ratios.values() for each in group)
        print(f"\nGeometric mean over fitting and predicting, against scikit-learn: {mean:.1f}")
    if options.chart:
        draw(ratios).savefig(options.chart, dpi=90)
    if options.save:
        options.save.write_text(json.dumps(rows, indent=1))


if __name__ == "__main__":
    main()
