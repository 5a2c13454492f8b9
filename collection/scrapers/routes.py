def route(url: str) -> str:
    """The fragment, if it is how a single-page application names a page: `#/post/1`, `#!post`."""
    fragment = url.partition("#")[2]
    return fragment if fragment.startswith(("/", "!")) else ""
