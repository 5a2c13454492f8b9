"""Whether this machine can render pages. Cheap to import, and to ask."""

import shutil
from importlib.util import find_spec

from django.conf import settings

_USUAL_NAMES = (
    "chromium",
    "chromium-browser",
    "google-chrome",
    "google-chrome-stable",
    "/Applications/Chromium.app/Contents/MacOS/Chromium",
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
)


def chromium_path() -> str | None:
    names = [settings.GLEANERY_BROWSER] if settings.GLEANERY_BROWSER else _USUAL_NAMES
    return next(filter(None, map(shutil.which, names)), None)


def browser_problem() -> str:
    """What to install before a source can use the browser, or "" if nothing is missing."""
    if not find_spec("playwright"):
        return (
            "The browser is not installed. Install Chromium, and Gleanery's extra “browser”: "
            "pip install '.[browser]' in its folder, or pipx inject gleanery playwright."
        )
    if chromium_path():
        return ""
    if settings.GLEANERY_BROWSER:
        return "GLEANERY_BROWSER does not name a program that can be run."
    return "Chromium was not found. Install it, or name its program in GLEANERY_BROWSER."
