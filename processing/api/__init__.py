"""The HTTP API. It loads with the URLs, so commands start without django-ninja."""
