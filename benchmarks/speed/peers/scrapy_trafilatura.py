"""Scrapy, with trafilatura on a process pool, into SQLite: FOLDER [--fast]"""

import asyncio
import io
import json
import sqlite3
import sys
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import feedparser
import scrapy
import trafilatura
from scrapy.crawler import CrawlerProcess

FOLDER, FAST = Path(sys.argv[1]), "--fast" in sys.argv


def extract(body):
    found = trafilatura.bare_extraction(
        body, include_comments=False, fast=FAST, with_metadata=not FAST
    )
    return (found.text, found.date, found.author) if found else ("", None, None)


class Feeds(scrapy.Spider):
    name = "feeds"
    start_urls = json.loads((FOLDER / "feeds.json").read_text())

    def parse(self, response):
        for entry in feedparser.parse(io.BytesIO(response.body)).entries:
            yield scrapy.Request(entry.link, self.article, cb_kwargs={"title": entry.title})

    async def article(self, response, title):
        fields = await asyncio.wrap_future(pool.submit(extract, response.body))
        with database:
            database.execute(
                "INSERT OR IGNORE INTO articles VALUES (?, ?, ?, ?, ?)",
                (response.url, title, *fields),
            )


if __name__ == "__main__":
    database = sqlite3.connect(FOLDER / "peer.sqlite3")
    database.executescript(
        "PRAGMA journal_mode=WAL; PRAGMA synchronous=NORMAL;"
        "CREATE TABLE articles (url PRIMARY KEY, title, text, date, author)"
    )
    with ProcessPoolExecutor() as pool:
        crawler = CrawlerProcess(
            {
                "CONCURRENT_REQUESTS": 64,
                "CONCURRENT_REQUESTS_PER_DOMAIN": 2,
                "DOWNLOAD_DELAY": 0,
                "ROBOTSTXT_OBEY": True,
                "TELNETCONSOLE_ENABLED": False,
                "LOG_LEVEL": "ERROR",
            }
        )
        crawler.crawl(Feeds)
        crawler.start()
    print(json.dumps({"new": database.execute("SELECT count(*) FROM articles").fetchone()[0]}))
