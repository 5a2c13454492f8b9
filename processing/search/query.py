"""Reads what someone typed. No punctuation is an error."""

import re
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass, field

from django.core.exceptions import ValidationError

from processing.models import Alias, Article
from processing.search.plurals import other_numbers
from processing.search.terms import AnyOf, Node, Query, Term
from processing.text.identifiers import identifiers, typed_identifier
from processing.text.words import spaced_words

MOST_WORDS = 100
SHORTEST_PREFIX = 3  # a shorter one stands for too much of the index
DEEPEST_BRACKETS = 5

_QUOTES = '"“”„«»「」＂'
_PIECE = re.compile(
    rf"(?P<sign>(?<![^\s(])-(?![-\s])|\(|\))|\+?"
    rf"(?:[{_QUOTES}](?P<phrase>[^{_QUOTES}]*)[{_QUOTES}]|(?P<word>[^\s{_QUOTES}]+))"
)
_OPERATORS = ("OR", "AND", "NOT")
_TOO_MUCH = f"A search can have up to {MOST_WORDS} words, and brackets {DEEPEST_BRACKETS} deep."

type Token = str | Node


def parse(typed: str) -> Query:
    return _Reader(typed).query()


def validate_search(typed: str) -> None:
    """For a search that is saved, where nobody would notice what was left out."""
    reader = _Reader(typed)
    if typed.strip() and not reader.query():
        raise ValidationError("This search has no word in it.")
    if reader.is_past_limits:
        raise ValidationError(_TOO_MUCH)


def check_limits(typed: str) -> None:
    """A pasted passage is found by its opening, but alternatives and exclusions must all count."""
    if any({found["sign"], found["word"]} & {"-", "OR", "NOT"} for found in _PIECE.finditer(typed)):
        reader = _Reader(typed)
        if reader.query() and reader.is_past_limits:
            raise ValidationError(_TOO_MUCH)


@dataclass
class _Reader:
    typed: str
    room: int = MOST_WORDS
    deepest: int = 0
    tokens: deque[Token] = field(default_factory=deque)

    @property
    def is_past_limits(self) -> bool:
        return self.room < 0 or self.deepest > DEEPEST_BRACKETS

    def query(self) -> Query:
        self.tokens.extend(self._scan())
        if all(isinstance(token, str) for token in self.tokens):  # then AND is a word like any
            words = (token.lower() for token in map(str, self.tokens) if token in _OPERATORS)
            return Query(tuple(Term((word,)) for word in dict.fromkeys(words)))
        return self._group()

    def _group(self) -> Query:
        """Up to the closing bracket. OR binds more tightly than standing side by side does."""
        clauses: list[list[Node]] = []
        joins = negates = False
        while self.tokens and (token := self.tokens.popleft()) != ")":
            node = self._group() if token == "(" else token
            if isinstance(node, str):
                joins, negates = joins or node == "OR", node in ("-", "NOT")
            elif node:
                node = Query(excluded=(node,)) if negates else node
                clauses.append([*clauses.pop(), node] if joins and clauses else [node])
                joins = negates = False
        required: list[Node] = []
        excluded: list[Node] = []
        for node in dict.fromkeys(map(_any_of, clauses)):
            required += node.required if isinstance(node, Query) else [node]
            excluded += node.excluded if isinstance(node, Query) else []
        return Query(tuple(required), tuple(excluded))

    def _scan(self) -> Iterator[Token]:
        depth = 0
        for piece in self._pieces():
            depth += (piece == "(") - (piece == ")")
            # Brackets that are too deep, or close nothing, are mere punctuation.
            if piece not in ("(", ")") or 0 < depth + (piece == ")") <= DEEPEST_BRACKETS:
                yield piece
            depth, self.deepest = max(depth, 0), max(depth, self.deepest)

    def _pieces(self) -> Iterator[Token]:
        for found in _PIECE.finditer(self.typed):
            sign, phrase, word = found.groups("")
            closing = min(word.count(")") - word.count("("), len(word) - len(word.rstrip(")")))
            word = word[: len(word) - max(closing, 0)]  # a DOI may have brackets of its own
            if sign or word in _OPERATORS:
                yield sign or word
            elif node := self._term(word or phrase, is_exact=not word):
                yield node
            else:
                yield ""  # a minus before it must not reach the next term
            if self.room < 0:
                return
            yield from ")" * closing

    def _term(self, text: str, *, is_exact: bool) -> Node | None:
        every_word = spaced_words(text).split()
        words, self.room = tuple(every_word[: self.room]), self.room - len(every_word)
        if not words:
            return None
        term = Term(words, text.endswith("*") and len(words[-1]) >= SHORTEST_PREFIX)
        if named := _articles_named(text.strip()):
            return _any_of([term, *named])
        forms = [] if is_exact or term.is_prefix else other_numbers(words[-1])
        return _any_of([term, *(Term((*words[:-1], form)) for form in forms)])


def _articles_named(text: str) -> list[Term]:
    identifier, is_site = typed_identifier(text)
    if not identifier:
        return []
    aliased = Article.objects.filter(url_hash__in=Alias.objects.resolve([text]).values())
    others = [word for url in aliased.values_list("url", flat=True) for word in identifiers(url)]
    return [Term((identifier,), is_site), *(Term((word,)) for word in others)]


def _any_of(options: list[Node]) -> Node:
    return AnyOf(tuple(options)) if options[1:] else options[0]
