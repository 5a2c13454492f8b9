"""Collects pages that JavaScript builds, beside a plain Playwright script.

python -m benchmarks.rendering [--pages 100] [--rounds 3] [--bundle FILE]
"""

import argparse
import json
import random
import shutil
import statistics
import tempfile
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil

from benchmarks.commands import Gleanery, measure
from benchmarks.speed.web import HOSTS, Resource, free_port, serving

PEER = Path(__file__).with_name("rendering_peer.py")
SHELL = b"""<!doctype html><html><head><title>Notes</title><link rel="stylesheet" href="/app.css">
<script defer src="/app.js"></script></head><body><div id="root"></div></body></html>"""
# About 200 KB of functions stand for a framework. --bundle takes a real one's build instead.
FRAMEWORK = "".join(f"function f{n}(a, b) {{ return a ? [a, b, {n}] : b; }}\n" for n in range(4000))
APP = """fetch(`/api${location.pathname}`).then((answer) => answer.json()).then((post) => {
  document.title = post.title;
  root.innerHTML = `<nav><a href="/">Home</a></nav><article><h1>${post.title}</h1>
    <img src="${location.pathname}.png">${post.body.map((text) => `<p>${text}</p>`).join("")}
    </article><footer>Imprint</footer>`;
});"""
WORDS = "barley meadow furrow lantern orchard harrow granary thistle bramble paddock sickle weather"


def site(origin: str, pages: int, bundle: bytes) -> dict[str, Resource]:
    resources = {
        "/app.js": Resource(bundle, "text/javascript"),
        "/app.css": Resource(b"article { max-width: 40em }", "text/css"),
    }
    items = ""
    for number in range(pages):
        choose = random.Random(number).choices
        body = [f"The {' '.join(choose(WORDS.split(), k=60))}." for _ in range(12)]
        post = {"title": f"Note number {number}", "body": body}
        resources[f"/posts/{number}"] = Resource(SHELL)
        resources[f"/api/posts/{number}"] = Resource(json.dumps(post).encode(), "application/json")
        items += f"<item><title>{post['title']}</title><link>{origin}/posts/{number}</link></item>"
    feed = f'<rss version="2.0"><channel><title>Notes</title>{items}</channel></rss>'
    return resources | {"/feed": Resource(feed.encode(), "application/rss+xml")}


@contextmanager
def peak_memory() -> Iterator[list[float]]:
    """Megabytes of all child processes, counting the pages that they share only once (PSS)."""
    samples, done = [0.0], threading.Event()
    before = set(psutil.Process().children())

    def watch() -> None:
        while not done.wait(0.5):
            with suppress(psutil.Error):
                family = set(psutil.Process().children(recursive=True)) - before
                samples.append(sum(each.memory_full_info().pss for each in family) / 2**20)

    threading.Thread(target=watch, daemon=True).start()
    yield samples
    done.set()


def race(origin: str, pages: int, chromium: str) -> float:
    with tempfile.TemporaryDirectory() as folder:
        gleanery = Gleanery(Path(folder))
        gleanery.set_up([f"{origin}/feed"], use_browser=True)
        with peak_memory() as our_memory:
            ours = gleanery("collect", "--json").expect(new=pages, failed=0)
        records = map(json.loads, gleanery("export_articles").output.splitlines())
    with peak_memory() as their_memory:
        theirs = measure(PEER, chromium, *(f"{origin}/posts/{n}" for n in range(pages)))
    if {record["url"]: record["content"] for record in records} != json.loads(theirs.output):
        raise SystemExit("The texts differ.")
    print(
        f"Gleanery {ours.seconds:.1f} s, {max(our_memory):.0f} MB; "
        f"Playwright {theirs.seconds:.1f} s, {max(their_memory):.0f} MB; the same text"
    )
    return theirs.seconds / ours.seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pages", type=int, default=100)
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--bundle", type=Path, help="a script that does what APP does")
    parser.add_argument("--chromium", default=shutil.which("chromium"))
    options = parser.parse_args()
    bundle = options.bundle.read_bytes() if options.bundle else (FRAMEWORK + APP).encode()
    origin = f"http://{HOSTS[0]}:{(port := free_port())}"
    with serving(site(origin, options.pages, bundle), port):
        ratios = [race(origin, options.pages, options.chromium) for _ in range(options.rounds)]
    print(f"Median: {statistics.median(ratios):.1f} times as fast")


if __name__ == "__main__":
    main()
