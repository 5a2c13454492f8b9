"""Each race gives, for one round, the seconds of each installation and of a peer, by label."""

import json
from collections.abc import Iterator, Mapping
from pathlib import Path

from benchmarks.commands import Gleanery, measure
from benchmarks.speed.workloads import Workload

_PEERS = Path(__file__).parent / "peers"

Installations = Mapping[str, Gleanery]  # by database
Lap = tuple[str, dict[str, float], float]


def first_collection(workload: Workload, ours: Installations, folder: Path) -> Iterator[Lap]:
    for gleanery in ours.values():
        gleanery.set_up(workload.feeds)
    pages = len(workload.resources) - len(workload.feeds)
    seconds = _collect(ours, new=pages)
    for label, options in [("Scrapy and trafilatura", []), ("the same, fast", ["--fast"])]:
        peer = _peer_folder(workload, folder / label)
        theirs = measure(_PEERS / "scrapy_trafilatura.py", peer, *options).expect(new=pages)
        yield f"First collection; {label}", seconds, theirs.seconds


def import_and_refresh(workload: Workload, ours: Installations, folder: Path) -> Iterator[Lap]:
    for gleanery in ours.values():
        gleanery.set_up(workload.feeds, fetch_full_text=False)
    reader = (_PEERS / "reader_update.py", _peer_folder(workload, folder / "reader"))
    measure(*reader, "--add")
    for label, new in [("First import", 20 * len(workload.feeds)), ("Refresh", 0)]:
        yield f"{label}; reader", _collect(ours, new), measure(*reader).expect(new=new).seconds


def _collect(ours: Installations, new: int) -> dict[str, float]:
    return {
        database: gleanery("collect", "--json").expect(new=new, failed=0).seconds
        for database, gleanery in ours.items()
    }


def _peer_folder(workload: Workload, folder: Path) -> Path:
    folder.mkdir()
    (folder / "feeds.json").write_text(json.dumps(workload.feeds))
    return folder
