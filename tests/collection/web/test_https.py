"""Sources behind TLS, with a certificate authority made for the test."""

import ssl
from io import StringIO

import pytest
import trustme
from django.core.management import CommandError, call_command

from collection.models import ScraperSetting
from collection.web.client import FEED
from collection.web.errors import FetchError
from processing.models import Article
from processing.network import guard
from processing.network.post import post
from processing.network.transport import tls_context
from tests.factories import SourceFactory
from tests.running import run, titles
from tests.samples import prose, publish
from tests.server import Reply

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture
def authority(tmp_path, monkeypatch):
    made = trustme.CA()
    made.cert_pem.write_to_path(tmp_path / "authority.pem")
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "authority.pem"))
    tls_context.cache_clear()
    yield made
    tls_context.cache_clear()


@pytest.fixture
def site(site, monkeypatch):
    """Known by a public name, since only such a one is first tried over https."""
    monkeypatch.setattr(guard, "resolve", lambda host: ["127.0.0.1"])
    site.origin = "http://news.example"
    return site


def secure(site, authority, name="news.example"):
    context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    authority.issue_cert(name).configure_cert(context)
    site.use_tls(context)


def add_source(typed):
    call_command("add_source", typed, stdout=StringIO(), stderr=StringIO())
    return ScraperSetting.objects.get()


def test_a_source_is_collected_and_a_webhook_posted_over_https(site, authority):
    secure(site, authority)
    url = publish(site, "oats", "rye")
    assert add_source(url.removeprefix("https://")).url == url
    run()
    assert titles() == ["Post oats", "Post rye"]
    assert prose("Post rye")[0] in Article.objects.get(title="Post rye").content
    assert post(url, b"{}", {}, seconds=30).status == 200


@pytest.mark.parametrize("fault", ["issuer", "mismatch"])
def test_a_certificate_that_cannot_be_trusted_is_named(site, authority, fault):
    if fault == "issuer":
        secure(site, trustme.CA())
    else:
        secure(site, authority, "elsewhere.example")
    source = SourceFactory(url=publish(site, "oats"))
    run()
    source.refresh_from_db()
    assert "certificate is not trusted" in source.last_error
    assert fault in source.last_error
    assert not site.requests


def test_an_address_without_a_scheme_falls_back_to_http(site):
    url = publish(site, "oats")
    assert add_source(url.removeprefix("http://")).url == url


@pytest.mark.parametrize("opening", ["https://", "me:hush@"])
def test_there_is_no_falling_back_from_a_typed_scheme_or_with_a_login(site, opening):
    with pytest.raises(CommandError):
        add_source(publish(site, "oats").replace("http://", opening))
    assert not site.requests


def test_secrets_do_not_follow_a_redirect_down_to_http(web, site, new_site, authority):
    plain = new_site()
    secure(site, authority)
    site["/"], plain["/"] = Reply(status=302, headers={"Location": plain.url("/")}), "Hello"
    source = ScraperSetting(url=site.url("/"))
    source.set_secret_headers({"X-Key": "hush"})
    web.get(source.url, FEED, source.secrets)
    assert [each.requests[0].headers["X-Key"] for each in (site, plain)] == ["hush", None]


def test_a_server_without_tls_is_named(web, site):
    with pytest.raises(FetchError, match="does not speak HTTPS"):
        web.get(site.url("/").replace("http:", "https:"), FEED)
