"""Reads and uses the reviewer's pages as a browser without scripts would."""

from bs4 import BeautifulSoup

from tests.factories import ArticleFactory

LIST = "/admin/processing/article/"
QUEUE = f"{LIST}?status=awaiting"
SCRIPTED = {"X-Requested-With": "review"}


def soup_of(response):
    return BeautifulSoup(response.content, "html.parser")


def page(client, url):
    response = client.get(url, follow=True)
    assert response.status_code == 200
    return soup_of(response)


def url_of(article, query="status=awaiting"):
    return f"{LIST}{article.pk}/change/?{query}"


def titles(soup):
    return [link.text for link in soup.select(".row .title")]


def articles(*names, **fields):
    return [ArticleFactory(title=name, **fields) for name in names]


def href(soup, label):
    return next(link["href"] for link in soup.select("a") if link.text.strip().startswith(label))


def fields_of(form):
    areas = {area["name"]: area.text.removeprefix("\n") for area in form.select("textarea")}
    inputs = form.select("input[name]:not([type=checkbox])")
    return areas | {field["name"]: field.get("value", "") for field in inputs}


def form_in(soup):
    return fields_of(soup.select_one("#analysis-form"))


def press(client, soup, label, **typed):
    """Presses the first button of that name, and returns the page that follows."""
    buttons = soup.select("form button")
    button = next(b for b in buttons if b.get("aria-label", b.text).startswith(label))
    form = button.find_parent("form")
    own = {button["name"]: button["value"]} if button.get("name") else {}
    address = button.get("formaction") or form["action"]
    return soup_of(client.post(address, fields_of(form) | own | typed, follow=True))
