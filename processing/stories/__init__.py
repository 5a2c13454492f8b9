"""Groups copies of one text, found under different addresses, as one story."""

from processing.stories.grouping import assign, detach, refresh

__all__ = ["assign", "detach", "refresh"]
