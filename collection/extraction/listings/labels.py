"""Recognises the words on a card that are not its title."""

import re

from collection.extraction.date_words import MONTHS
from processing.text.scripts import UNSPACED

_DAY = r"\d\d?(?:st|nd|rd|th|er|\.)?"
_MONTH = r"[^\W\d_]{3,12}\.?"
_YEAR = r"(?:19|20)\d\d"
_ENGLISH_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}\.?"

FULL_DATE = re.compile(
    rf"(?<![\d.])(?:{_YEAR}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.]{_YEAR}"
    r"|\d\d?/\d\d?/\d\d|\d\d[.-]\d\d[.-]\d\d"
    rf"|{_DAY}[ -](?:de |of )?{_MONTH},?[ -](?:de )?{_YEAR}|\b{_MONTH} {_DAY},? {_YEAR}"
    rf"|{_YEAR} ?[年년] ?\d\d? ?[月월] ?\d\d? ?[日일])(?!\d)"
)
_PART_DATE = re.compile(
    rf"\b(?:{_ENGLISH_MONTH},? (?:{_YEAR}|{_DAY})|{_DAY} {_ENGLISH_MONTH}"
    r"|\d+ (?:min|hour|day|week|month|year)[a-z]* ago)\b",
    re.IGNORECASE,
)
_PROMPT = re.compile(
    r"(?:read|learn|see|view|show|find out|continue|keep)(?: (?:the|this|full|whole|entire|all|rest"
    r"|of|more|on|now|reading|post|article|story|entry|blog|details|news|release|press))*"
    r"|more(?: info\w*)?|details|full (?:story|article|post|text)|permalink|link|(?:click )?here"
    r"|(?:\d+|no|leave a|add a|add new) (?:comments?|repl(?:y|ies)|responses?)"
    r"|comments?(?: \W?\d+)?|\d+ min(?:ute)?s?(?: read)?|\d{1,3}"
    r"|weiterlesen|mehr(?: lesen| erfahren)?|lire (?:la suite|l.article)|en savoir plus"
    r"|(?:leer|ver) más|(?:seguir|sigue|continuar) leyendo|(?:leia|ler|saiba) mais"
    r"|leggi(?: tutto| di più)?|continua a leggere|lees (?:meer|verder)|czytaj (?:więcej|dalej)"
    r"|läs mer|читать(?: далее| дальше| полностью)?|подробнее|далее|続きを読む|阅读全文|阅读更多",
    re.IGNORECASE,
)
_DATELINE_WORD = re.compile(
    r"posted|published|updated|on|at|of|de|[ap]m|st|nd|rd|th|er|[年月日년월일г]|utc|ago"
    r"|(?:mon|tues?|wed(?:nes)?|thu(?:rs)?|fri|sat(?:ur)?|sun)(?:day)?"
    r"|(?:min|minute|hour|day|week|month|year)s?"
)
_DIGIT = re.compile(r"\d")
_LETTERS = re.compile(r"[^\W\d_]+")
_UNSPACED = re.compile(f"[{UNSPACED}]")
_EDGE_MARKS = " .…:,;|·•-–—+»«›‹><→←⟶()[]#¶!"
_LONGEST_DATELINE = 80


def is_prompt(label: str) -> bool:
    """Whether the label is "Read more", "3 comments", an arrow or the like."""
    return not any(map(str.isalnum, label)) or bool(_PROMPT.fullmatch(label.strip(_EDGE_MARKS)))


def mentions_date(label: str) -> bool:
    """Whether the label is short and holds a date, as a byline does."""
    might = len(label) <= _LONGEST_DATELINE and _DIGIT.search(label)
    return bool(might) and bool(FULL_DATE.search(label) or _PART_DATE.search(label))


def is_date(label: str) -> bool:
    """Whether the label is a date and next to nothing else."""
    words = (word.lower() for word in _LETTERS.findall(label[:_LONGEST_DATELINE]))
    return mentions_date(label) and all(w in MONTHS or _DATELINE_WORD.fullmatch(w) for w in words)


def word_count(label: str) -> int:
    """Counts two characters as a word in scripts that have no spaces."""
    return len(label.split()) + len(_UNSPACED.findall(label)) // 2
