"""Fills in what 0.1 kept only as sentences, and takes sources' query strings out of stored rows."""

import re
from hashlib import blake2b
from typing import Any
from urllib.parse import unquote, urlsplit

from django.apps.registry import Apps
from django.db import migrations
from django.db.models import Count, Exists, F, OuterRef, Q, Subquery

NO_LINK = "The entry has no link of its own."
NO_PAGE = {
    NO_LINK: "no_link",
    "Several entries share this link.": "shared_link",
    "The link leads to audio, video or an image.": "media",
    "The link leads to a paper that the feed describes.": "complete",
    "arXiv lists no PDF for this paper.": "no_pdf",
}
REASONS = {"The address is barred by the site's robots.txt.": "robots"} | NO_PAGE
SECRET = re.compile(
    r"[^=]*(?:token|key|auth(?!or(?!iz))|secret|sig|pass|pwd|session|access|private)[^=]*=.+"
    r"|(?:[^=]*=)?(?:(?=.*\d).{12,}|(?=.*\d)(?=.*[a-z])[a-z\d]{8,})"
    r"|(?:[^=]*=)?[^=]*(?:[a-z]{16}|@|%40|(?-i:[a-z][A-Z]\w*[a-z][A-Z]))[^=]*+=*+",
    re.IGNORECASE,
)


def digest(*texts: str) -> int:
    hashed = blake2b("\n".join(texts).encode(errors="replace"), digest_size=8)
    return int.from_bytes(hashed.digest(), signed=True) if any(texts) else 0


def page_address(url: str) -> str:
    bare = re.sub(r"(?i)https?://(?:www\.)?", "", url, count=1)
    return unquote(bare.partition("#")[0]).rstrip("/")


def without_query(url: str) -> str:
    return urlsplit(url)._replace(query="").geturl()


def public_link(link: str, source_url: str) -> str:
    if page_address(link) == page_address(source_url):
        return without_query(link)
    secrets = {pair for pair in urlsplit(source_url).query.split("&") if SECRET.fullmatch(pair)}
    parts = urlsplit(link)
    kept = [pair for pair in parts.query.split("&") if pair not in secrets]
    return parts._replace(query="&".join(kept)).geturl() if secrets else link


def store_reasons(apps: Apps, schema_editor: object) -> None:
    entries: Any = apps.get_model("collection", "ListedEntry").objects
    for sentence, code in REASONS.items():
        entries.filter(note=sentence).update(reason=code)
    entries.filter(state="filtered").update(reason="keywords")
    entries.filter(reason="", note__startswith="The server answered").update(reason="status")
    entries.filter(reason="", page_length=0).update(reason="unreadable")
    for entry in list(entries.filter(job__has_key="no_page").only("job")):
        job = entry.job | {"no_page": NO_PAGE.get(entry.job["no_page"], "complete")}
        entries.filter(pk=entry.pk).update(job=job)


def find_stuck_entries(apps: Apps, schema_editor: object) -> None:
    entries = apps.get_model("collection", "ListedEntry").objects
    sources = apps.get_model("collection", "ScraperSetting").objects
    failures = apps.get_model("processing", "FailedTask").objects
    failures.update(first_failed_at=F("failed_at"))
    open_failures = failures.filter(
        url_hash=OuterRef("url_hash"), stage__in=["fetch", "store"], resolved_at=None
    )
    unfinished = entries.filter(Exists(open_failures), state__in=["waiting", "refetch", "failed"])
    unfinished.update(failing_since=Subquery(open_failures.values("failed_at")[:1]))
    for source, stuck in unfinished.values_list("source").annotate(Count("pk")).order_by():
        sources.filter(pk=source).update(stuck=stuck)


def update_sources(apps: Apps, schema_editor: object) -> None:
    entries = apps.get_model("collection", "ListedEntry").objects
    sources: Any = apps.get_model("collection", "ScraperSetting").objects
    latest = entries.filter(source=OuterRef("pk")).order_by("-id").values("listed_at")[:1]
    sources.filter(last_new_at=None).update(last_new_at=Subquery(latest))  # its run was killed
    sources.update(listed_at=F("last_new_at"))
    sources.filter(last_error="").update(last_success_at=F("last_run_at"))
    sources.exclude(last_error="").update(last_success_at=F("last_new_at"))
    for source in list(sources.all()):
        cursor = dict(source.cursor)
        if "rules" in cursor:
            cursor["settings_hash"] = cursor.pop("rules")
        if unread := cursor.pop("unread", None):
            left = [
                {"url": url, "number": number, "goal": "first", "fault": ""}
                for url, number, *_ in unread
                if number > 1
            ]
            cursor["paging"] = {"left": left}
        proposed = {"links": source.proposed_links} if source.proposed_links else {}
        warning = re.sub(r"(https?://[^\s?]+)\?\S+?(?=\.?(?:\s|$))", r"\1", source.listing_warning)
        sources.filter(pk=source.pk).update(
            cursor=cursor, proposed_selectors=proposed, listing_warning=warning
        )
        selectors = source.selectors or {}
        if chosen := digest(*(selectors.get(key) or "" for key in ("content", "remove"))):
            entries.filter(source=source).update(selectors_hash=chosen)


def hide_queries(apps: Apps, schema_editor: object) -> None:
    """Every hash stays as it is, so that nothing arrives again."""
    entries = apps.get_model("collection", "ListedEntry").objects
    sources = apps.get_model("collection", "ScraperSetting").objects
    articles = apps.get_model("processing", "Article").objects
    failures = apps.get_model("processing", "FailedTask").objects

    def show_as(url_hash: str, old: str, new: str) -> None:
        articles.filter(url_hash=url_hash, title=old).update(title=new)
        articles.filter(url_hash=url_hash, url=old).update(url=new)
        failures.filter(url_hash=url_hash).update(url=new)
        entries.filter(link_key=digest(page_address(old).lower()), url=old).update(
            url=new, link=old, link_key=digest(page_address(new).lower())
        )

    for source in list(sources.filter(url__contains="?")):
        listed = entries.filter(source=source, url__contains="?").values_list("url_hash", "url")
        for url_hash, url in list(listed):
            if (public := public_link(url, source.url)) != url:
                show_as(url_hash, url, public)
    # The source may be gone, or have another address by now. Its own shows by having no page.
    is_its_own = Q(metadata__text_note=NO_LINK) | Q(url__contains="#", metadata__text_source="feed")
    left = articles.filter(is_its_own, url__contains="?")
    for url_hash, url, note in list(left.values_list("url_hash", "url", "metadata__text_note")):
        pairs = urlsplit(url).query.split("&")
        if any(SECRET.fullmatch(pair) for pair in pairs) and (
            note == NO_LINK or re.search(r"feed|rss|atom|\.xml", urlsplit(url).path)
        ):
            show_as(url_hash, url, without_query(url))
    for pk, url in list(
        failures.filter(stage="discover", url__contains="?").values_list("pk", "url")
    ):
        failures.filter(pk=pk).update(url=without_query(url))


class Migration(migrations.Migration):
    dependencies = [
        ("collection", "0004_reporting_lease"),
        ("processing", "0003_aliases_and_webhook_failures"),
    ]

    operations = [
        migrations.RunPython(step, migrations.RunPython.noop)
        for step in (store_reasons, find_stuck_entries, update_sources, hide_queries)
    ]
