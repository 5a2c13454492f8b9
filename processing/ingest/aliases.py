"""The other addresses by which articles are known."""

from collections.abc import Collection, Mapping

from processing.db.batches import batches
from processing.models import Alias
from processing.text.digests import digest
from processing.text.links import page_address

_AT_ONCE = 2000


def resolve(urls: Collection[str]) -> dict[str, str]:
    """For each address that is an alias, its article's `url_hash`."""
    keys = {url: _key(url) for url in urls}
    found: dict[int, str] = {}
    for some in batches(keys.values(), _AT_ONCE):
        found.update(Alias.objects.filter(pk__in=some).values_list("key", "url_hash"))
    return {url: found[key] for url, key in keys.items() if found.get(key)}


def add(url_hashes: Mapping[str, str]) -> None:
    """Makes each address an alias of the article with that hash, unless it is already taken."""
    rows = [Alias(_key(url), url_hash) for url, url_hash in url_hashes.items()]
    Alias.objects.bulk_create(sorted(rows, key=lambda row: row.key), ignore_conflicts=True)


def mark_shared(urls: Collection[str]) -> None:
    """These addresses have led to different articles, and so stand for none."""
    Alias.objects.filter(pk__in=[_key(url) for url in urls]).update(url_hash="")


def _key(url: str) -> int:
    return digest(page_address(url))
