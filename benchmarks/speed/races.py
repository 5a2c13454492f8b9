"""Each race gives, for one round, Gleanery's seconds and a peer's under each label."""

import json
from collections.abc import Iterator
from pathlib import Path

from benchmarks.commands import Gleanery, measure
from benchmarks.speed.workloads import Workload

_PEERS = Path(__file__).parent / "peers"

Lap = tuple[str, float, float]


def first_collection(workload: Workload, folder: Path) -> Iterator[Lap]:
    gleanery = Gleanery(folder)
    gleanery.set_up(workload.feeds)
    pages = len(workload.resources) - len(workload.feeds)
    ours = gleanery("collect", "--json").expect(new=pages, failed=0)
    for label, options in [("Scrapy and trafilatura", []), ("the same, fast", ["--fast"])]:
        peer = _peer_folder(workload, folder / label)
        theirs = measure(_PEERS / "scrapy_trafilatura.py", peer, *options).expect(new=pages)
        yield f"First collection; {label}", ours.seconds, theirs.seconds


def import_and_refresh(workload: Workload, folder: Path) -> Iterator[Lap]:
    gleanery = Gleanery(folder)
    gleanery.set_up(workload.feeds, fetch_full_text=False)
    reader = (_PEERS / "reader_update.py", _peer_folder(workload, folder / "reader"))
    measure(*reader, "--add")
    for label, new in [("First import", 20 * len(workload.feeds)), ("Refresh", 0)]:
        ours = gleanery("collect", "--json").expect(new=new, failed=0)
        yield f"{label}; reader", ours.seconds, measure(*reader).expect(new=new).seconds


def _peer_folder(workload: Workload, folder: Path) -> Path:
    folder.mkdir()
    (folder / "feeds.json").write_text(json.dumps(workload.feeds))
    return folder
