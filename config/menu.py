"""The links in every page's header, in the order of a working day."""

from dataclasses import dataclass
from typing import Any

from django.http import HttpRequest

from processing.query.filters import Status

_MODELS = ("Article", "Briefing", "ScraperSetting", "Topic", "FailedTask", "Run")

type App = dict[str, Any]  # as AdminSite.get_app_list gives them


@dataclass(frozen=True, slots=True)
class Link:
    label: str
    url: str
    current: bool


def menu_for(request: HttpRequest, apps: list[App]) -> list[Link]:
    """`apps` holds only what the user may see."""
    pages = {page["object_name"]: page for app in apps for page in app["models"]}
    links = []
    for name in _MODELS:
        if not (url := pages.get(name, {}).get("admin_url")):
            continue
        current = request.path.startswith(url)
        if name == "Article":
            in_queue = current and request.GET.get("status") == Status.AWAITING
            links.append(Link("Queue", f"{url}?status={Status.AWAITING}", in_queue))
            current = current and not in_queue
        links.append(Link(pages[name]["name"], url, current))
    return links


def beyond_the_menu(apps: list[App]) -> list[App]:
    """The other pages, such as users and groups, which the dashboard lists."""
    return [
        app | {"models": others}
        for app in apps
        if (others := [page for page in app["models"] if page["object_name"] not in _MODELS])
    ]
