from hashlib import sha256

import pytest

from processing.models.url_hash import UrlHash


@pytest.mark.parametrize("spelling", ["/post", "/POST", "/post/", "/post#top", "/post/#top"])
def test_case_trailing_slash_and_fragment_do_not_count(spelling):
    expected = sha256(b"https://news.example/post").hexdigest()
    assert UrlHash.from_url(f"https://news.example{spelling}").value == expected


def test_an_entry_key_counts():
    url = "https://news.example/"
    assert len({UrlHash.from_url(url, key) for key in ("", "a", "b")}) == 3


@pytest.mark.parametrize("url", ["", "  ", "#top"])
def test_an_empty_url_is_refused(url):
    with pytest.raises(ValueError, match="empty"):
        UrlHash.from_url(url)


@pytest.mark.parametrize("value", ["", "a" * 63, "a" * 65, "g" * 64, "a" * 64 + "\n"])
def test_a_malformed_value_is_refused(value):
    with pytest.raises(ValueError, match="64 hex"):
        UrlHash(value)
