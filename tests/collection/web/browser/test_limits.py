import psutil
import pytest

from collection.web.browser import chromium, relay
from collection.web.errors import FetchError
from tests.collection.web.browser.pages import TEXT, scripted


def browser_processes():
    children = psutil.Process().children(recursive=True)
    return [child for child in children if "chrom" in child.name()]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("script", "cause"),
    [
        ("for (;;);", "within 3 seconds"),
        ("await sleep(50); for (;;);", "within 3 seconds"),
        ("for (let n = 0; ; n++) await fetch(`/${n}`).catch(() => {})", "more than 20 files"),
    ],
)
def test_a_page_that_never_ends_fails_alone(render, site, settings, monkeypatch, script, cause):
    monkeypatch.setattr(relay, "MAX_REQUESTS", 20)
    settings.GLEANERY_FETCH_TIMEOUT = 3 if "seconds" in cause else 30
    site["/"] = scripted(script)
    with pytest.raises(FetchError, match=cause):
        render(site.url("/"))

    settings.GLEANERY_FETCH_TIMEOUT = 30
    site["/"] = scripted("show()")
    assert render(site.url("/")).text == TEXT


@pytest.mark.slow
def test_a_page_that_eats_memory_fails_alone(render, site, monkeypatch):
    monkeypatch.setattr(chromium, "MEMORY_LIMIT_MB", 500)
    site["/"] = scripted("""const kept = [];
        while (kept.length < 70) kept.push(new Uint8Array(1e7).fill(1));
        for (;;);""")
    with pytest.raises(FetchError, match="limit of"):
        render(site.url("/"))

    site["/"] = scripted("show()")
    assert render(site.url("/")).text == TEXT


@pytest.mark.slow
def test_a_browser_that_died_is_started_again(render, site):
    site["/"] = scripted("show()")
    render(site.url("/"))
    browser_processes()[0].kill()
    assert render(site.url("/")).text == TEXT
