"""Recognises a page that stays empty until its scripts run."""

import re
from collections.abc import Container

from collection.extraction.listings.markup import attribute, vocabulary
from collection.extraction.listings.measures import Box, Measures

_MOUNT_POINT = re.compile(r"(?:[\w-]+-)?(?:root|app|posts|list)|_+(?:next|nuxt|gatsby)|svelte|main")
_PLACEHOLDER_WORDS = vocabulary("loader loading skeleton spinner")
_WAITING = re.compile(r"javascript|\bloading\b|\{\{", re.IGNORECASE)
_NEARLY_BLANK = 10  # characters
_MOST_TEXT = 600  # characters, outside menus and footers


def is_javascript_only(measures: Measures, boilerplate: Container[Box]) -> bool:
    """Whether the page says little, and seems to wait for a script to fill it."""
    content = [box for box in measures.boxes.values() if box not in boilerplate]
    if "script" not in measures.by_part or sum(box.own_prose for box in content) > _MOST_TEXT:
        return False
    return measures.root.characters < _NEARLY_BLANK or any(map(_awaits_script, content))


def _awaits_script(box: Box) -> bool:
    element = box.element
    if box.words & _PLACEHOLDER_WORDS:
        return True
    if not box.characters:
        return any(map(_MOUNT_POINT.fullmatch, (element.name, attribute(element, "id"))))
    return any(_WAITING.search(node) for node in element.contents if isinstance(node, str))
