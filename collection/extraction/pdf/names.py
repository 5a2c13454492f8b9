"""What sections are called, and how they are numbered."""

import re
from dataclasses import dataclass

MAX_WORDS = 4  # "Results and discussion" is a name; a longer line may be a sentence


def _opening(*patterns: str) -> re.Pattern[str]:
    return re.compile(rf"(?:{'|'.join(patterns)})\b", re.IGNORECASE)


USUAL = _opening(
    "introduction|motivation|background|preliminaries|(?:related|previous|prior) works?",
    "(?:materials? and )?method(?:s|ology)?|experiment(?:s|al)|observations|evaluation|results",
    "discussions?|conclusions?|concluding|summary|outlook",
)
CLOSING = _opening(
    "limitations?|ethic(?:s|al)|(?:broader |societal )?impacts?|reproducibility|funding",
    "conclusions?|concluding",
    "(?:data|code|software)(?: and \\w+)? availability|availability|declarations?|disclosures?",
    "author(?:s|s?['’]s?)? contributions?|credit authorship|(?:competing|conflicts? of) interests?",
)
ACKNOWLEDGMENTS = _opening("acknowledge?ments?(?: and .+)?")
REFERENCES = _opening(
    "references(?: and notes| cited)?|reference list|bibliography|(?:literature|works) cited",
    "r[ée]f[ée]rences|literatur(?:verzeichnis)?|referencias",
)
SUPPLEMENT = _opening("(?:supplement(?:al|ary)|supporting) (?:materials?|information)")
APPENDIX = _opening("appendi(?:x|ces)|annex|end matter", SUPPLEMENT.pattern)
FRONT_MATTER = _opening(
    "abstract$|(?:table of )?contents$|key ?words|index terms|ccs concepts|acm reference",
    "general terms|categories and subject|pacs|list of (?:figures|tables)",
)
LABEL = _opening(
    r"(?:fig(?:ure)?|tab(?:le)?|algorithm|listing|step|case|example)\.? ?[A-Z]?(?:\d+|[IVX]+)",
    r"(?:theorem|lemma|proposition|corollary|definition|remark|claim|proof)(?=\W*$|\W+\d| \()",
)

_NUMBER = re.compile(
    r"""(?:(?:§|Section|Chapter|SECTION|CHAPTER)\ ?)?
    (?: (?P<nested>(?:\d{1,2}|[A-Z]|[IVX]+)(?:\ ?\.(?!0\ )\d{1,2})+|[IVX]+[-.][A-Z](?=\.?\ ))\.?\ ?
      | (?P<arabic>\d{1,2})(?:\.0)?(?:\ ?[.:)|–—]\ ?(?!\d)|\.?\ |(?=[A-Z][A-Za-z]))
      | (?P<roman>[IVX]{1,5})(?:\ ?[.:)–—]\ ?|\ )
      | (?P<letter>[A-Z])(?:[.:]\ |\ )
    )(?=\S)""",
    re.VERBOSE,
)
_ROMAN = [
    tens + units
    for tens in ("", "X", "XX")
    for units in ("", "I", "II", "III", "IV", "V", "VI", "VII", "VIII", "IX")
]


@dataclass(frozen=True, slots=True)
class Number:
    kind: str  # arabic, roman, letter or nested; empty when there is no number
    text: str

    @property
    def value(self) -> int | None:
        """The place among top-level sections."""
        if self.kind == "roman" and self.text in _ROMAN:
            return _ROMAN.index(self.text)
        return int(self.text) if self.kind == "arabic" else None


def split_number(heading: str) -> tuple[Number, str]:
    if not (found := _NUMBER.match(heading)) or not found.lastgroup:
        return Number("", ""), heading
    return Number(found.lastgroup, found[found.lastgroup]), heading[found.end() :]


def letters(text: str) -> str:
    """What is left of a heading when case, spacing and punctuation are set aside."""
    return "".join(filter(str.isalnum, text.lower()))
