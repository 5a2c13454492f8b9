"""Scores Gleanery's readers on a corpus: python -m benchmarks.quality CORPUS [PART...]"""

import argparse
from importlib import import_module
from pathlib import Path

PARTS = ["feeds", "text", "sections", "listings", "stories"]

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("corpus", type=Path)
parser.add_argument("parts", nargs="*", metavar="part", help=f"any of: {', '.join(PARTS)}")
arguments = parser.parse_args()
if not arguments.corpus.is_dir() or not set(arguments.parts) <= set(PARTS):
    parser.error("give a corpus folder, and then only parts that exist")

for part in arguments.parts or PARTS:
    print(f"\n{part}")
    for label, figure in import_module(f"benchmarks.quality.{part}").score(arguments.corpus):
        print(f"  {label:<62} {figure}", flush=True)
