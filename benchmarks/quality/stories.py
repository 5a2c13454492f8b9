"""Scores story grouping on a corpus's gold texts, on copies made of them and on look-alikes."""

import json
import os
import random
import re
import tempfile
from collections import Counter
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, replace
from itertools import chain, cycle, islice
from multiprocessing import get_context
from pathlib import Path

SEED = 1
SHORT, LONG = 150, 3000  # words
EDITED_SHARE = 0.03
INTRO = 40  # words
BATCH = 100
TEMPLATES, POSTS_PER_TEMPLATE = 20, 25

Words = tuple[str, ...]

_WORD = re.compile(r"[\u3040-\u9fff]|[^\s\u3040-\u9fff]+")


@dataclass(frozen=True)
class Post:
    kind: str
    title: str
    words: Words
    source: str
    original: int | None = None  # the position of the post that this one copies


def score(corpus: Path) -> list[tuple[str, str]]:
    """Everything is stored in one new archive, in a shuffled order, as a collection would."""
    posts = _posts(_gold_texts(corpus), random.Random(SEED))
    with tempfile.TemporaryDirectory() as folder, ProcessPoolExecutor(1, get_context("spawn")) as p:
        stories = p.submit(_store, posts, folder).result()
    sizes = Counter(story for post, story in zip(posts, stories, strict=True) if _is_own(post))
    grouped: Counter[str] = Counter()
    for post, story in zip(posts, stories, strict=True):
        grouped[post.kind] += sizes[story] > 1 if _is_own(post) else story == stories[post.original]
    totals = Counter(post.kind for post in posts)
    return [
        (kind, f"{grouped[kind] / total:.1%} ({grouped[kind]:,} of {total:,})")
        for kind, total in sorted(totals.items())
    ]


def _is_own(post: Post) -> bool:
    return post.original is None


def _gold_texts(corpus: Path) -> list[tuple[str, Words]]:
    """Titles and words. A text without a title goes by its opening."""
    texts = {}
    for name in ("scrapinghub", "wcxb"):
        for gold in json.loads((corpus / "pages" / name / "gold.json").read_bytes()).values():
            words = tuple(_WORD.findall(gold["text"]))
            texts[words] = gold.get("title") or " ".join(words[:8])
    return [(title, words) for words, title in texts.items()]


def _posts(texts: list[tuple[str, Words]], chance: random.Random) -> list[Post]:
    """Half of the texts are cut short. Their endings supply the new passages."""
    endings = [words[SHORT:] for _, words in texts[1::2]]
    spare = cycle(chain.from_iterable(chance.sample(endings, len(endings))))

    def passage(length: int) -> Words:
        return tuple(islice(spare, length))

    posts = [
        Post("Distinct articles grouped", title, words[: SHORT if n % 2 else LONG], f"site{n}")
        for n, (title, words) in enumerate(texts)
    ]
    long_enough = [(n, post) for n, post in enumerate(posts) if len(post.words) >= SHORT]
    for turn, (n, post) in enumerate(long_enough):
        # One copy each, so that no copy is helped by another.
        changes = list(_changes(chance, passage).items())
        name, change = changes[turn % len(changes)]
        title = chance.choice([post.title, " ".join(passage(7))])
        posts.append(Post(f"Copies grouped: {name}", title, change(post.words), f"copier{n}", n))
    for template in range(TEMPLATES):
        posts += _look_alikes(f"template{template}", chance, passage)
    return posts


def _changes(
    chance: random.Random, passage: Callable[[int], Words]
) -> dict[str, Callable[[Words], Words]]:
    def syndicate(words: Words) -> Words:
        return ("By", "Sample", "Desk", *words, *_WORD.findall("First published by a partner."))

    def edit(words: Words) -> Words:
        edited = set(chance.sample(range(len(words)), round(len(words) * EDITED_SHARE)))
        return tuple(passage(1)[0] if n in edited else word for n, word in enumerate(words))

    def cut(words: Words) -> Words:
        tenth = len(words) // 10
        start = chance.choice([0, chance.randrange(len(words) - tenth), len(words) - tenth])
        return words[:start] + words[start + tenth :]

    def introduce(words: Words) -> Words:
        return passage(INTRO) + words

    return {
        "syndicated": syndicate,
        "lightly edited": edit,
        "a tenth cut": cut,
        "a new intro": introduce,
        "all four changes": lambda words: syndicate(introduce(edit(cut(words)))),
    }


def _look_alikes(
    source: str, chance: random.Random, passage: Callable[[int], Words]
) -> Iterator[Post]:
    """Posts of one site that differ in little, and all have one title."""
    template = Post("", " ".join(passage(5)), (), source)
    for_figures, for_paragraphs = (passage(chance.choice([SHORT, 400, 1000])) for _ in range(2))
    blanks = set(chance.sample(range(len(for_figures)), chance.choice([3, 10])))
    place = chance.choice([0, len(for_paragraphs) // 2, len(for_paragraphs)])
    teaser = passage(30)
    for _ in range(POSTS_PER_TEMPLATE):
        filled = (
            str(chance.randrange(999)) if n in blanks else w for n, w in enumerate(for_figures)
        )
        for kind, words in {
            "other figures": tuple(filled),
            "another paragraph": for_paragraphs[:place] + passage(30) + for_paragraphs[place:],
            "teasers": passage(5) + teaser,
        }.items():
            yield replace(template, kind=f"Look-alikes grouped: {kind}", words=words)


def _store(posts: list[Post], folder: str) -> list[object]:
    """Each post's story. It runs in a process of its own, on a scratch database."""
    os.environ.update(
        DJANGO_SETTINGS_MODULE="config.settings", GLEANERY_DATA_DIR=folder, DATABASE_URL=""
    )
    import django
    from django.core.management import call_command

    django.setup()
    call_command("migrate", verbosity=0)
    from processing.events import ArticleScrapedEvent
    from processing.ingest.use_cases import ProcessScrapedArticleUseCase
    from processing.models import Article

    events = [
        ArticleScrapedEvent(f"https://{p.source}.example/{n}", p.title, " ".join(p.words), p.source)
        for n, p in enumerate(posts)
    ]
    shuffled = random.Random(SEED).sample(events, len(events))
    for start in range(0, len(shuffled), BATCH):
        ProcessScrapedArticleUseCase().execute_many(shuffled[start : start + BATCH])
    stories = dict(Article.objects.values_list("url", "story"))
    return [stories[event.url] for event in events]
