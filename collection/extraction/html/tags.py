"""HTML's elements, grouped by what they mean for text."""


def _tags(names: str) -> frozenset[str]:
    return frozenset(names.split())


HEADINGS = _tags("h1 h2 h3 h4 h5 h6")
LISTS = _tags("menu ol ul")
CELLS = _tags("td th")
BLOCKS = (HEADINGS | LISTS | CELLS) | _tags(
    "address article aside blockquote body caption center dd details dialog div dl dt fieldset "
    "figcaption figure footer form header hgroup hr legend li main nav p pre section summary "
    "table tr"
)
NOT_TEXT = _tags(
    "-comment annotation annotation-xml audio canvas datalist iframe noembed noframes noscript "
    "object rp rt script select style svg template textarea title video"
)
NEVER_NESTED = _tags(
    "a area base body br col embed head hr html img input link meta option param source track wbr"
)
CLOSED_BY_NEXT = _tags("dd dt li p td th tr")
BOILERPLATE = _tags("aside button dialog figcaption footer form label nav")
