"""Times learning with many verdicts: python -m benchmarks.ranking.scale STREAM.jsonl.gz"""

import argparse
import json
import random
from pathlib import Path

from benchmarks.ranking.ours import import_records, install_afresh
from benchmarks.ranking.trials import read

LEARN_ONE_TOPIC = """
import json, resource, time
from processing.models import Topic
from processing.ranking import scopes, upkeep
started = time.process_time()
scored = upkeep.rank(scopes.Scope(Topic.objects.first()))
megabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
print(json.dumps([scored, time.process_time() - started, megabytes]))
"""

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("stream", type=Path, help="its sentences are shuffled into new abstracts")
parser.add_argument("--verdicts", type=int, default=50_000)
parser.add_argument("--waiting", type=int, default=20_000)
parser.add_argument("--topics", type=int, default=20)
arguments = parser.parse_args()

chance, papers = random.Random(0), list(read(arguments.stream))
sentences = [sentence for paper in papers for sentence in paper.abstract.split(". ")]


def record(number: int) -> dict[str, object]:
    content = ". ".join(chance.sample(sentences, 8))
    verdict = "relevant" if "robot" in content or chance.random() < 0.1 else "not_relevant"
    return {
        "url": f"https://papers.example/{number}",
        "title": f"{chance.choice(papers).title} {number}",
        "content": content,
        "topic": f"Topic {number % arguments.topics}",
        "analysis": {"verdict": verdict} if number < arguments.verdicts else None,
    }


gleanery = install_afresh()
import_records(map(record, range(arguments.verdicts + arguments.waiting)))
learning = gleanery("shell", "-v", "0", "-c", LEARN_ONE_TOPIC)
scored, seconds, megabytes = json.loads(learning.output)
print(f"One topic, {scored:,} scored: {seconds:.1f} s of CPU and {megabytes:.0f} MB")
print(f"rank, all topics: {gleanery('rank').seconds:.1f} s")
