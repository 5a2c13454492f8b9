"""Groups copies of one text, found under different addresses, as one story."""

from processing.stories.grouping import assign, detach, has_strayed, refresh

__all__ = ["assign", "detach", "has_strayed", "refresh"]
