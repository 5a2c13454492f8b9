"""Recognises the words on a card that are not its title."""

import re

_DAY = r"\d\d?(?:st|nd|rd|th|er|\.)?"
_MONTH = r"[^\W\d_]{3,12}\.?"
_YEAR = r"(?:19|20)\d\d"
_ENGLISH_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}\.?"

FULL_DATE = re.compile(
    rf"(?<!\d)(?:{_YEAR}[-/.]\d\d?[-/.]\d\d?|\d\d?(?P<mark>[-/.])\d\d?(?P=mark)(?:{_YEAR}|\d\d)"
    rf"|{_DAY}[ -](?:de |of )?{_MONTH},?[ -](?:de )?{_YEAR}|\b{_MONTH} {_DAY},? {_YEAR}"
    rf"|{_YEAR} ?[年년] ?\d\d? ?[月월] ?\d\d? ?[日일])(?!\d)"
)
_PART_DATE = re.compile(
    rf"\b(?:{_ENGLISH_MONTH},? (?:{_YEAR}|{_DAY})|{_DAY} {_ENGLISH_MONTH}"
    r"|\d+ (?:min|hour|day|week|month|year)[a-z]* ago|yesterday)\b",
    re.IGNORECASE,
)
_PROMPT = re.compile(
    r"(?:(?:read|learn|see|view|show|find out|continue|keep)"
    r"(?: (?:the|this|full|whole|entire|all|rest|of|more|on|now|reading|post|article|story|entry"
    r"|blog|details|news|release|press))*"
    r"|more(?: info\w*)?|details|full (?:story|article|post|text)|permalink|link|(?:click )?here"
    r"|(?:\d+|no|leave a|add(?: a| new)?) (?:comments?|repl(?:y|ies)|responses?)|comments?(?: \W?\d+)?"
    r"|\d+ min(?:ute)?s?(?: read)?|weiterlesen|mehr(?: lesen| erfahren)?|lire (?:la suite|l.article)"
    r"|en savoir plus|(?:leer|ver) más|(?:seguir|sigue|continuar) leyendo|(?:leia|ler|saiba) mais"
    r"|leggi(?: tutto| di più)?|continua a leggere|lees (?:meer|verder)|czytaj (?:więcej|dalej)"
    r"|läs mer|читать(?: далее| дальше| полностью)?|подробнее|далее|続きを読む|阅读全文|阅读更多|\d*)",
    re.IGNORECASE,
)
_EDGE_MARKS = " .…:,;|·•-–—+»«›‹><→←⟶()[]#¶!"
_LONGEST_DATELINE = 80


def is_prompt(label: str) -> bool:
    """Whether the label is "Read more", "3 comments", an arrow or the like."""
    return bool(_PROMPT.fullmatch(label.strip(_EDGE_MARKS)))


def mentions_date(label: str) -> bool:
    """Whether the label is short and holds a date, as a byline does."""
    return len(label) <= _LONGEST_DATELINE and bool(_date_in(label))


def is_date(label: str) -> bool:
    """Whether the label is a date and next to nothing else."""
    if len(label) > _LONGEST_DATELINE or not (date := _date_in(label)):
        return False
    rest = re.sub(
        r"\b(?:posted|published|updated|on|at|[ap]m|\w+day)\b", "", label.replace(date, "").lower()
    )
    return not any(map(str.isalpha, rest))


def word_count(label: str) -> int:
    """Counts two characters as a word in scripts that have no spaces."""
    unspaced = (
        0 if label.isascii() else sum(c >= "\u2e80" or "\u0e00" <= c < "\u0f00" for c in label)
    )
    return len(label.split()) + unspaced // 2


def _date_in(label: str) -> str:
    match = FULL_DATE.search(label) or _PART_DATE.search(label)
    return match[0] if match else ""
