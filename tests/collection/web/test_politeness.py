from datetime import timedelta
from email.utils import format_datetime

import pytest
from django.core.exceptions import ValidationError
from django.utils import timezone

from collection.models.secret_headers import SecretHeaders, parse_headers
from collection.scrapers.context import open_context
from collection.web.arxiv_pace import arxiv_interval
from collection.web.client import ARXIV_QUERY, FEED, PAGE
from collection.web.errors import (
    FetchError,
    HostPausedError,
    RateLimitedError,
    RobotsError,
    RunEndedError,
)
from collection.web.pacing import REFUSALS_BEFORE_A_PAUSE, host_name
from tests.factories import SourceFactory
from tests.server import Reply


def redirect(to, **headers):
    return Reply(status=302, headers={"Location": to, **headers})


def test_requests_say_who_is_asking(web, site):
    site["/"] = "Hello"
    web.get(site.url("/"), FEED)
    assert site.requests[0].headers["User-Agent"].startswith("Gleanery/0.2 ")


def test_robots_is_read_once_and_binds_pages_and_their_redirects_but_not_feeds(web, site):
    site["/robots.txt"] = "\ufeffUser-agent: *\nDisallow: /private\nAllow: /private/open$"
    site["/private/open"] = site["/private/feed"] = "Hello"
    site["/door"] = redirect("/private/room")

    web.get(site.url("/private/open"), PAGE)
    web.get(site.url("/private/feed"), FEED)
    with pytest.raises(RobotsError):
        web.get(site.url("/door"), PAGE)
    assert len(site.hits("/robots.txt")) == 1
    assert not site.hits("/private/room")


@pytest.mark.parametrize(
    ("agent", "binds"),
    [("Glean", False), ("nery", False), ("GleaneryBot", False), ("gleanery/0.1 # us", True)],
)
def test_only_a_group_with_gleanery_s_whole_name_binds_it(web, site, agent, binds):
    site["/robots.txt"] = (
        f"User-agent: *\r\nDisallow: /a\r\n\r\nUser-Agent: {agent}\r\nDisallow: /b"
    )
    site["/a"] = site["/b"] = "Hello"
    allowed, barred = ("/a", "/b") if binds else ("/b", "/a")
    web.get(site.url(allowed), PAGE)
    with pytest.raises(RobotsError):
        web.get(site.url(barred), PAGE)


@pytest.mark.parametrize("robots", [Reply(status=404), Reply(status=403), redirect("/robots.txt")])
def test_robots_that_is_not_there_forbids_nothing(web, site, robots):
    site["/robots.txt"], site["/"] = robots, "Hello"
    assert web.get(site.url("/"), PAGE).status == 200


def test_robots_that_cannot_be_reached_forbids_everything_for_now(web, site):
    site["/robots.txt"] = Reply(status=500)
    with pytest.raises(FetchError, match=r"robots\.txt could not be read") as raised:
        web.get(site.url("/"), PAGE)
    assert not raised.value.permanent
    assert len(site.requests) == 1


@pytest.mark.django_db(transaction=True)
def test_a_crawl_delay_sets_the_pace_and_a_long_one_becomes_a_pause(web, new_site):
    slow, slower = new_site(), new_site()
    for site, delay in [(slow, 0.1), (slower, 600)]:
        site["/robots.txt"], site["/"] = f"User-agent: *\nCrawl-delay: {delay}", "Hello"
        web.get(site.url("/"), PAGE)

    assert web.throttles[host_name(slow.url())].interval == 0.1
    with pytest.raises(HostPausedError):
        web.get(slower.url("/"), PAGE)


@pytest.mark.django_db
@pytest.mark.parametrize("status", [429, 503])
@pytest.mark.parametrize("as_date", [False, True])
def test_retry_after_pauses_the_host_for_later_runs_too(site, status, as_date):
    until = timezone.now() + timedelta(hours=1)
    site["/"] = Reply(
        status=status, headers={"Retry-After": format_datetime(until) if as_date else 3600}
    )
    for expected in (RateLimitedError, HostPausedError):
        with open_context() as context, pytest.raises(expected, match=f"until {until:%Y-%m-%d}"):
            context.web.get(site.url("/"), FEED)
    assert len(site.requests) == 1


def test_a_brief_retry_after_is_waited_out(web, site):
    replies = [Reply(status=429, headers={"Retry-After": "0"}), "Hello"]
    site["/"] = lambda request: replies.pop(0)
    assert web.get(site.url("/"), FEED).status == 200


def test_a_host_that_keeps_refusing_is_left_alone(web, site):
    site["/"] = Reply(status=429)
    for _ in range(REFUSALS_BEFORE_A_PAUSE + 3):
        with pytest.raises(FetchError):
            web.get(site.url("/"), FEED)
    assert len(site.requests) == REFUSALS_BEFORE_A_PAUSE


def test_arxiv_s_hosts_count_as_one_and_are_never_hurried():
    hosts = {host_name(f"https://{host}arxiv.org/") for host in ("", "export.", "rss.")}
    assert [arxiv_interval(host) for host in hosts] == [3]
    assert arxiv_interval(host_name("https://notarxiv.org/")) == 0


def test_after_a_request_to_arxiv_another_process_waits_its_turn(web, site, settings):
    settings.GLEANERY_ARXIV_INTERVAL = 3600
    site["/"] = "Hello"
    web.get(site.url("/"), ARXIV_QUERY)

    with open_context() as other:
        other.web.throttles.close()  # so that waiting ends at once
        with pytest.raises(RunEndedError):
            other.web.get(site.url("/"), ARXIV_QUERY)
    assert len(site.requests) == 1


def test_cookies_last_for_one_chain_of_redirects(web, site):
    def door(request):
        return "Hello" if request.headers["Cookie"] else redirect("/", **{"Set-Cookie": "seen=1"})

    site["/"] = door
    for _ in range(2):
        web.get(site.url("/"), FEED)
    assert [request.headers["Cookie"] for request in site.requests] == [None, "seen=1"] * 2


def test_secrets_go_only_where_they_were_entered_for(web, site, new_site):
    other = new_site()
    site["/"], other["/"] = redirect(other.url("/")), "Hello"
    secrets = SecretHeaders.bind(site.url("/feed"), {"Cookie": "key=hush", "X-Key": "hush"})

    web.get(site.url("/"), PAGE, secrets)

    assert site.requests[-1].headers["X-Key"] == "hush"
    assert not any("hush" in str(request.headers) for request in other.requests)
    assert not secrets.for_url(site.url("/").replace("http", "https"))
    assert "hush" not in repr(secrets)


@pytest.mark.django_db
def test_a_login_in_the_address_becomes_a_secret_that_an_edit_does_not_carry_along():
    source = SourceFactory(url="https://me:p%40ss@feeds.example/rss")
    assert source.url == "https://feeds.example/rss"
    assert source.secrets.for_url(source.url) == {"Authorization": "Basic bWU6cEBzcw=="}

    source.url = "https://elsewhere.example/rss"
    source.save()
    assert not source.secrets.for_url(source.url)


@pytest.mark.parametrize("line", ["hush", "Bad Name: hush", "X-Key: hüsh", "Host: hush"])
def test_a_bad_header_line_is_refused_without_being_repeated(line):
    with pytest.raises(ValidationError, match="Line 2") as raised:
        parse_headers(f"X-Fine: yes\n{line}")
    assert "sh" not in str(raised.value)
