"""Times the other commands, small and large: python -m benchmarks.everyday CORPUS"""

import argparse
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.commands import Gleanery, Measured
from benchmarks.speed import web, workloads

Row = tuple[str, Measured]


def growth(corpus: Path, folder: Path) -> Iterator[Row]:
    for feeds in (100, 1000):
        port, gleanery = web.free_port(), Gleanery(folder / f"growth{feeds}")
        workload, pages = workloads.real_pages(corpus, port, feeds), 10 * feeds
        gleanery.set_up(workload.feeds)
        with web.serving(workload.resources, port):
            collected = gleanery("collect", "--json", memory=True).expect(new=pages, failed=0)
        yield f"collect, {pages:,} pages", collected
        yield f"export_articles, {pages:,}", gleanery("export_articles", memory=True)
        yield f"explain, among {pages:,}", gleanery("explain", workload.feeds[0])


def sources(corpus: Path, folder: Path) -> Iterator[Row]:
    for count in (20, 2000):
        gleanery = Gleanery(folder / f"sources{count}")
        feeds = [f"https://site{number}.example/feed" for number in range(count)]
        # With no interval they are never due, so these addresses are never requested.
        yield f"import_sources, {count:,}", gleanery.set_up(feeds, interval_minutes=None)
        yield f"export_sources, {count:,}", gleanery("export_sources", "--format", "opml")
        yield f"collect --due, none of {count:,} due", gleanery("collect", "--due")


def previews(corpus: Path, folder: Path) -> Iterator[Row]:
    gleanery = Gleanery(folder / "previews")
    gleanery.set_up([])
    for kind, pattern in [("feed", "feeds/*.xml"), ("listing", "listings/*.html")]:
        by_size = sorted(corpus.glob(pattern), key=lambda path: path.stat().st_size)
        for path in (by_size[len(by_size) // 2], by_size[-1]):
            label = f"preview --file, {kind} of {path.stat().st_size // 1024} KB"
            yield label, gleanery("preview", "https://site.example/", "--file", path)


def pdfs(corpus: Path, folder: Path) -> Iterator[Row]:
    port, gleanery = web.free_port(), Gleanery(folder / "pdfs")
    workload = workloads.papers(corpus, port)
    gleanery.set_up(workload.feeds)
    with web.serving(workload.resources, port):
        collected = gleanery("collect", "--json", memory=True).expect(new=len(workload.feeds))
    yield f"collect, {len(workload.feeds)} PDFs", collected


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    corpus = parser.parse_args().corpus.resolve()
    with TemporaryDirectory() as scratch:
        for part in (sources, previews, pdfs, growth):
            for label, took in part(corpus, Path(scratch)):
                memory = f"{took.megabytes:6.0f} MB" if took.megabytes else ""
                print(f"{label:42} {took.seconds:6.2f} s {memory}", flush=True)
