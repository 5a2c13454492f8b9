import time

import pytest

from collection.models import ScraperSetting
from collection.web.errors import FetchError
from tests.collection.web.browser.app import data
from tests.collection.web.browser.pages import PARAGRAPHS, TEXT, scripted
from tests.server import Reply

WAYS_TO_BE_LATE = {
    "a timer longer than any that is awaited": "await sleep(1300); show()",
    "the rest after a timer": """show(paragraphs.slice(0, 3));
        await sleep(300); show(paragraphs.slice(3))""",
    "the rest from a slow server": """show(paragraphs.slice(0, 3));
        show(await (await fetch("/rest", {method: "POST", body: "3"})).json())""",
    "a paragraph at a time": """const timer = setInterval(
        () => paragraphs.length ? show([paragraphs.shift()]) : clearInterval(timer), 150)""",
    "beside a clock and a poll": """show(); setInterval(() => fetch("/poll"), 30);
        setInterval(() => document.title = Date.now(), 30)""",
    "on another page": 'location.search ? show() : location.replace("?moved")',
    "behind a dialog": 'alert("Welcome"); show()',
    "in a web component": """const shadow = document.querySelector("article")
        .attachShadow({mode: "open"});
        shadow.innerHTML = "<div><slot></slot></div>" + `<p>${paragraphs.pop()}</p>`; show()""",
}


@pytest.mark.slow
def test_the_whole_text_is_waited_for(render, site, subtests):
    site["/rest"] = lambda request: time.sleep(0.6) or data(PARAGRAPHS[int(request.body) :])
    for way, script in WAYS_TO_BE_LATE.items():
        site["/"] = scripted(script)
        with subtests.test(way):
            assert render(site.url("/")).text == TEXT


@pytest.mark.slow
def test_an_apology_for_a_failed_request_is_no_article_but_a_whole_text_stands(render, site):
    site["/api"] = Reply(status=503)
    site["/"] = scripted('await fetch("/api"); show(["The hens have mislaid this story for now."])')
    with pytest.raises(FetchError, match="503") as raised:
        render(site.url("/"))
    assert not raised.value.permanent

    site["/"] = scripted('await fetch("/api"); show()')
    assert render(site.url("/")).text == TEXT


@pytest.mark.slow
def test_a_tab_never_shows_the_page_before_for_an_address_that_differs_by_its_route(render, site):
    site["/"] = scripted("show(paragraphs.map((text) => text + location.hash))")
    source = ScraperSetting(url=site.url("/"))
    for route in ("#/one", "#/two"):
        assert render(site.url(f"/{route}"), source).text.endswith(route)
