from collections.abc import Collection, Mapping
from operator import itemgetter

from django.db import models

from processing.db import bulk
from processing.text.digests import digest
from processing.text.links import page_address


def _key(url: str) -> int:
    return digest(page_address(url))


class AliasQuerySet(models.QuerySet["Alias"]):
    def resolve(self, urls: Collection[str]) -> dict[str, str]:
        """For each address that is an alias, its article's `url_hash`."""
        keys = {url: _key(url) for url in urls}
        found = (
            dict(self.filter(pk__among=keys.values()).values_list("key", "url_hash"))
            if keys
            else {}
        )
        return {url: found[key] for url, key in keys.items() if found.get(key)}

    def add(self, url_hashes: Mapping[str, str]) -> None:
        """Makes each address an alias of the article with that hash, unless it is taken."""
        rows = ((_key(url), url_hash) for url, url_hash in url_hashes.items())
        bulk.insert(Alias, ["key", "url_hash"], sorted(rows, key=itemgetter(0)), unique=["key"])

    def mark_shared(self, urls: Collection[str]) -> None:
        """These addresses have led to different articles, and so stand for none."""
        self.filter(pk__in=[_key(url) for url in urls]).update(url_hash="")


class Alias(models.Model):
    """Another address of an article: where its link led, or what its page calls canonical."""

    key = models.BigIntegerField(primary_key=True)  # a digest of the address
    # Not a foreign key, so that a deleted article does not return under its other address.
    # Empty once the address has turned out to serve several articles.
    url_hash = models.CharField(max_length=64, blank=True)

    objects = AliasQuerySet.as_manager()

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return str(self.key)
