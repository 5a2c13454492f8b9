"""Name the main sections, and the closing statements and appendices set like them."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from collection.extraction.pdf import names
from collection.extraction.pdf.candidates import Heading
from collection.extraction.pdf.lines import BodyType

_APPENDIX_LABEL = re.compile(
    r"(?:(?i:appendix|annex|appendices)\b ?)?"
    r"(?:(?P<label>[A-Z]|[IVX]+|\d{1,2})(?:[.:—–]| |$))?[ .:–—-]*"
)


@dataclass(frozen=True, slots=True)
class Opening:
    """Where a section starts: its heading fills the lines from `start` up to `end`."""

    name: str
    start: int
    end: int
    rest: str = ""  # body text that shares the heading's last line


def name_sections(
    candidates: Sequence[Heading], main: list[Heading], references: int, body: BodyType
) -> Iterator[Opening]:
    style = _SectionStyle.of(main, body)
    main = main + _numbered_on(main, candidates, style)
    chosen = {heading.start for heading in main}
    last_numbered = max((h.start for h in main if h.number.value is not None), default=None)
    last = main[-1].start if last_numbered is None else last_numbered
    in_appendix = False
    for heading in candidates:
        is_main, at_end = heading.start in chosen, heading.start > last
        is_counted = is_main and heading.number.value is not None
        is_lettered = at_end and last_numbered is not None and heading.number.kind == "letter"
        in_back_matter = not is_counted and (in_appendix or heading.start > references)
        if (at_end or style.matches(heading)) and heading.is_called(names.ACKNOWLEDGMENTS):
            name = heading.title
        elif (is_main or at_end) and style.announces_appendix(heading):
            name, in_appendix = _appendix_name(heading), True
        elif in_back_matter or is_lettered:
            if not (is_main or style.marks_appendix(heading, is_lettered)):
                continue
            # Some journals print the methods after the references.
            is_methods = names.letters(heading.text) == "methods" and not in_appendix
            name, in_appendix = (
                (heading.text, False) if is_methods else (_appendix_name(heading), True)
            )
        elif is_main or style.marks_unnumbered_section(heading, main[0], at_end):
            name, in_appendix = heading.title if is_counted else heading.text, False
        else:
            continue
        yield Opening(name.rstrip(" .:"), heading.start, heading.end, heading.rest)


@dataclass(frozen=True, slots=True)
class _SectionStyle:
    """How this document sets a top-level heading."""

    model: Heading
    body: BodyType

    @classmethod
    def of(cls, main: list[Heading], body: BodyType) -> _SectionStyle:
        uses = Counter((heading.face, heading.capitals) for heading in main)
        return cls(max(main, key=lambda heading: uses[heading.face, heading.capitals]), body)

    def matches(self, heading: Heading) -> bool:
        model = self.model
        alike = heading.face == model.face and heading.run_in == model.run_in
        in_place = heading.set_apart or model.is_plain(self.body)
        return alike and in_place and heading.capitals >= model.capitals and heading.is_top_level

    @property
    def is_unmistakable(self) -> bool:
        """Bold type of the body's size also opens theorems and tables."""
        return self.model.capitals or self.body.is_smaller_than(self.model.face)

    def announces_appendix(self, heading: Heading) -> bool:
        if not names.APPENDIX.match(heading.title):
            return False
        if heading.is_plain(self.body):  # unless it is the sentence "Appendix A gives..."
            title = heading.title[_label(heading.title).end() :]
            return not title[:1].islower() and not heading.title.endswith(".")
        return heading.set_apart

    def marks_appendix(self, heading: Heading, is_lettered: bool) -> bool:
        is_clear = self.is_unmistakable or (is_lettered and not heading.is_plain(self.body))
        return is_clear and self.matches(heading)

    def marks_unnumbered_section(self, heading: Heading, first: Heading, at_end: bool) -> bool:
        if heading.number.kind or not self.matches(heading):
            return False
        if heading.start < first.start:
            return heading.is_introduction
        is_named = names.CLOSING.match(heading.text) and not heading.text.endswith(".")
        is_sentence = heading.is_plain(self.body) and len(heading.text.split()) > names.MAX_WORDS
        return (at_end and self.is_unmistakable) or (bool(is_named) and not is_sentence)


def _numbered_on(
    main: list[Heading], candidates: Sequence[Heading], style: _SectionStyle
) -> list[Heading]:
    """Sections whose numbers go on after a bibliography, as chapters' do."""
    last = max(main, key=lambda heading: heading.number.value or 0)
    if not (count := last.number.value) or last.is_plain(style.body):
        return []
    more = []
    for heading in candidates:
        is_later = heading.start > last.start and heading.number.kind == last.number.kind
        if is_later and style.matches(heading):
            if heading.number.value not in (count + 1, count + 2):
                break
            count = heading.number.value or count
            more.append(heading)
    return more


def _label(text: str) -> re.Match[str]:
    found = _APPENDIX_LABEL.match(text)
    assert found  # every part of the pattern is optional
    return found


def _appendix_name(heading: Heading) -> str:
    text = heading.title if names.APPENDIX.match(heading.title) else heading.text
    found = _label(text)
    name = f"Appendix {found['label']}" if found["label"] else "Appendix"
    return f"{name}: {title}" if (title := text[found.end() :]) else name
