"""Fills in the sources' forms as a browser would."""

from bs4 import BeautifulSoup

SOURCES = "/admin/collection/scrapersetting/"


def soup(response):
    return BeautifulSoup(response.content, "html.parser")


def text(response):
    return " ".join(soup(response).get_text().split())


def values_in(response, form="#scrapersetting_form"):
    values = {}
    for field in soup(response).select(f"{form} :is(input, textarea, select)[name]"):
        if field.name == "select":
            values[field["name"]] = (field.select_one("[selected]") or field.option)["value"]
        elif field.name == "textarea":
            values[field["name"]] = field.text.strip()
        elif field["type"] in ("text", "hidden", "number") or field.has_attr("checked"):
            values[field["name"]] = field.get("value", "on" if field.has_attr("checked") else "")
    return values


def submit(client, source, to="change", /, **changes):
    """Posts the source's form with some values changed. None unticks a box."""
    values = values_in(client.get(f"{SOURCES}{source.pk}/change/")) | changes
    given = {name: value for name, value in values.items() if value is not None}
    response = client.post(f"{SOURCES}{source.pk}/{to}/", given, follow=True)
    source.refresh_from_db()
    return response
