"""Drops what a model puts in quotation marks when the article does not say it."""

import re
import unicodedata

from processing.text.scripts import UNSPACED

_QUOTATION = re.compile(
    r"""
      (?<!\d)"[^"]+" | “[^“”]+” | „[^„“”]+[“”] | «[^«»]+» | »[^«»]+« | 「[^「」]+」 | 『[^『』]+』
    # A single mark between two letters is an apostrophe.
    | (?<!\w)['‘](?=\w) (?:[^'‘’]|(?<=\w)['’](?=\w))+ ['’](?!\w)
    """,
    re.VERBOSE,
)
_OMISSION = re.compile(r"\.\.\.|…|\[[^\[\]]*\]")
_SENTENCE_END = re.compile(r"(?<=[.!?]\s)|(?<=[.!?][\"”’']\s)|(?<=[。！？\n])")
_WORD = re.compile(rf"[{UNSPACED}]|[^\W{UNSPACED}]+")  # each such sign counts as a word
_INVENTED = "\0"  # no stored text holds it


class QuotationCheck:
    """Compares words alone, so case, punctuation and line breaks may differ."""

    def __init__(self, article_text: str) -> None:
        self._article = _words(article_text)

    def passes(self, text: str) -> bool:
        return all(map(self._is_in_article, _QUOTATION.findall(text)))

    def sentences_that_pass(self, text: str) -> str:
        sentences = _SENTENCE_END.split(_QUOTATION.sub(self._mark_if_invented, text))
        return "".join(sentence for sentence in sentences if _INVENTED not in sentence).strip()

    def _mark_if_invented(self, match: re.Match[str]) -> str:
        if self._is_in_article(quotation := match[0]):
            return quotation
        return _INVENTED + quotation[-2]  # which may be the full stop that ends the sentence

    def _is_in_article(self, quotation: str) -> bool:
        pieces = [_words(piece) for piece in _OMISSION.split(quotation)]
        return all(piece in self._article for piece in pieces if piece.strip())


def _words(text: str) -> str:
    return f" {' '.join(_WORD.findall(unicodedata.normalize('NFKC', text).casefold()))} "
