"""Races Gleanery against its peers: python -m benchmarks.speed CORPUS [--postgres URL]"""

import argparse
from collections import defaultdict
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from benchmarks.commands import Gleanery, scratch_database
from benchmarks.speed import races, web, workloads

RACES = {
    "pages": (races.first_collection, workloads.real_pages),
    "summaries": (races.import_and_refresh, partial(workloads.steady_feeds, characters=400)),
    "overlapping": (races.import_and_refresh, partial(workloads.steady_feeds, characters=1300)),
    "distinct": (
        races.import_and_refresh,
        partial(workloads.steady_feeds, characters=1300, reworded=True),
    ),
    "full-text": (races.import_and_refresh, partial(workloads.steady_feeds, characters=4000)),
}

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("corpus", type=Path)
parser.add_argument("--race", choices=RACES, action="append")
parser.add_argument("--rounds", type=int, default=5)
parser.add_argument("--postgres", metavar="URL", help="a server on which to time each row as well")
arguments = parser.parse_args()

for name in arguments.race or RACES:
    race, make_workload = RACES[name]
    port = web.free_port()
    workload = make_workload(arguments.corpus, port)
    laps = defaultdict(list)
    with web.serving(workload.resources, port):
        for _ in range(arguments.rounds):
            with ExitStack() as scratch:
                folder = Path(scratch.enter_context(TemporaryDirectory()))
                ours = {"SQLite": Gleanery(folder)}
                if arguments.postgres:
                    url = scratch.enter_context(scratch_database(arguments.postgres))
                    ours["PostgreSQL"] = Gleanery(folder, url)
                for label, seconds, theirs in race(workload, ours, folder):
                    for database, took in seconds.items():
                        lap = (took, theirs, theirs / took, took / seconds["SQLite"])
                        laps[label, database].append(lap)
    for (label, database), rounds in laps.items():
        took, theirs, ratios, beside_sqlite = zip(*rounds, strict=True)
        print(
            f"{name:10} {label:42} {database:10} {median(took):5.2f} s  "
            f"peer {median(theirs):5.2f} s  ratio {median(ratios):.2f} "
            f"({min(ratios):.2f} to {max(ratios):.2f})  {median(beside_sqlite):.2f} x SQLite's",
            flush=True,
        )
