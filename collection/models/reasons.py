from django.db import models


class Reason(models.TextChoices):
    """Why an entry's page was not read, or the entry not kept. Logic goes by these codes."""

    # The request failed
    UNREACHABLE = "unreachable"
    STATUS = "status"
    RATE_LIMITED = "rate_limited"
    REFUSED = "refused"  # by Gleanery's own guard
    ROBOTS = "robots"
    # The answer is not the article
    UNREADABLE = "unreadable"
    MEDIA = "media"
    BLOCKED_PAGE = "blocked_page"
    MAINTENANCE = "maintenance"
    NEEDS_JAVASCRIPT = "needs_javascript"
    SAME_TEXT = "same_text"
    TEASER = "teaser"
    # There is no page to ask for
    NO_LINK = "no_link"
    SHARED_LINK = "shared_link"
    COMPLETE = "complete"  # the listing has all of the text
    NO_PDF = "no_pdf"
    # It was dropped
    KEYWORDS = "keywords"
