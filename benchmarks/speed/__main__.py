"""Races Gleanery against its peers: python -m benchmarks.speed CORPUS"""

import argparse
from collections import defaultdict
from functools import partial
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from benchmarks.speed import races, web, workloads

RACES = {
    "pages": (races.first_collection, workloads.real_pages),
    "summaries": (races.import_and_refresh, partial(workloads.steady_feeds, characters=400)),
    "full-text": (races.import_and_refresh, partial(workloads.steady_feeds, characters=4000)),
}

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("corpus", type=Path)
parser.add_argument("--race", choices=RACES, action="append")
parser.add_argument("--rounds", type=int, default=5)
arguments = parser.parse_args()

for name in arguments.race or RACES:
    race, make_workload = RACES[name]
    port = web.free_port()
    workload = make_workload(arguments.corpus, port)
    laps = defaultdict(list)
    with web.serving(workload.resources, port):
        for _ in range(arguments.rounds):
            with TemporaryDirectory() as folder:
                for label, ours, theirs in race(workload, Path(folder)):
                    laps[label].append((ours, theirs, theirs / ours))
    for label, rounds in laps.items():
        ours, theirs, ratios = zip(*rounds, strict=True)
        print(
            f"{name:10} {label:42} Gleanery {median(ours):5.2f} s  peer {median(theirs):5.2f} s  "
            f"ratio {median(ratios):.2f} ({min(ratios):.2f} to {max(ratios):.2f})",
            flush=True,
        )
