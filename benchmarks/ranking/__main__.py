"""Measures how much a ranker finds in a fifth: python -m benchmarks.ranking CORPUS [PART...]"""

import argparse
import json
from collections.abc import Iterable
from importlib import import_module
from pathlib import Path
from statistics import mean

from benchmarks.ranking.trials import follow_stream, screen

PARTS = ["stream", "cold", "screening"]
RANKERS = {"gleanery": "ours", "asreview": "peer"}

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("corpus", type=Path, help="the folder that holds interests.json")
parser.add_argument("parts", nargs="*", metavar="part", help=f"any of: {', '.join(PARTS)}")
parser.add_argument("--only", choices=RANKERS, help="one ranker, as ASReview must be installed")
parser.add_argument("--month", default="*", help="one stream, such as 2025-04")
parser.add_argument("--starts", type=int, default=3, help="how often each review is screened")
arguments = parser.parse_args()
corpus, parts = arguments.corpus, arguments.parts or PARTS
if not (corpus / "interests.json").exists() or not set(parts) <= set(PARTS):
    parser.error("give the corpus folder, and then only parts that exist")


def report(title: str, shares: Iterable[tuple[str, float]]) -> None:
    print(f"\n{title}")
    all_shares = []
    for label, share in shares:
        all_shares.append(share)
        print(f"  {label:<40} {share:.3f}", flush=True)
    print(f"  {'Mean':<40} {mean(all_shares):.3f}")


interests = json.loads((corpus / "interests.json").read_text())
for name in [arguments.only] if arguments.only else RANKERS:
    ranker = import_module(f"benchmarks.ranking.{RANKERS[name]}").Ranker
    for path in sorted(corpus.glob(f"stream-{arguments.month}.jsonl.gz")):
        for part in (part for part in parts if part != "screening"):
            shares = (
                (label, follow_stream(ranker, path, interest, gives_verdicts=part == "stream"))
                for label, interest in interests.items()
            )
            report(f"{name}, {path.name}{', before any verdict' * (part == 'cold')}", shares)
    if "screening" in parts:
        shares = (
            (path.name, mean(screen(ranker, path, seed) for seed in range(arguments.starts)))
            for path in sorted(corpus.glob("screening-*.jsonl.gz"))
        )
        report(f"{name}, screening", shares)
