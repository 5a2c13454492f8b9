"""A search as a tree of terms, which each database spells in its own way."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Self

from django.db.models import Q, Value
from django.db.models.functions import StrIndex
from django.db.models.lookups import GreaterThan

from processing.text.identifiers import JOINT

TITLE_MARK = "^"  # an entry holds its title's words a second time, each behind this mark
BREAK = "|"  # a word in every entry, which keeps a phrase from running across its parts
ERA = 1024  # entries; a search can be confined to some eras


@dataclass(frozen=True, slots=True)
class Term:
    """Words that must stand together."""

    words: tuple[str, ...]
    is_prefix: bool = False

    @property
    def needle(self) -> str:
        """The term as it stands in an entry's words."""
        return f" {' '.join(self.words)}{'' if self.is_prefix else ' '}"

    def in_title(self) -> Self:
        if self.words[0].startswith(JOINT):  # an identifier says as much as a title
            return self
        return replace(self, words=tuple(TITLE_MARK + word for word in self.words))

    def matches(self, words: str) -> bool:
        return self.needle in words

    def in_text(self, field: str = "words") -> Q:
        """`matches` for the database: it reads an entry's words, and no index."""
        return Q(GreaterThan(StrIndex(field, Value(self.needle)), 0))

    def terms(self) -> Iterator[Term]:
        yield self


@dataclass(frozen=True, slots=True)
class AnyOf:
    options: tuple[Node, ...]

    def in_title(self) -> Self:
        return replace(self, options=tuple(option.in_title() for option in self.options))

    def matches(self, words: str) -> bool:
        return any(option.matches(words) for option in self.options)

    def in_text(self, field: str = "words") -> Q:
        return Q(*(option.in_text(field) for option in self.options), _connector=Q.OR)

    def terms(self) -> Iterator[Term]:
        for option in self.options:
            yield from option.terms()


@dataclass(frozen=True, slots=True)
class Query:
    """All that is required, and nothing that is excluded."""

    required: tuple[Node, ...] = ()
    excluded: tuple[Node, ...] = ()

    def __bool__(self) -> bool:
        return bool(self.required or self.excluded)

    @property
    def wanted(self) -> tuple[Term, ...]:
        """The terms that can make a match."""
        return tuple(dict.fromkeys(self.terms()))

    @property
    def sought(self) -> tuple[Node, ...]:
        """What is required, or else a word that every entry has: an index cannot only exclude."""
        return self.required or (Term((BREAK,)),)

    def in_title(self) -> Self:
        return replace(self, required=tuple(node.in_title() for node in self.required))

    def matches(self, words: str) -> bool:
        return all(node.matches(words) for node in self.required) and not any(
            node.matches(words) for node in self.excluded
        )

    def in_text(self, field: str = "words") -> Q:
        absent = (~node.in_text(field) for node in self.excluded)
        return Q(*(node.in_text(field) for node in self.required), *absent)

    def terms(self) -> Iterator[Term]:
        for node in self.required:
            yield from node.terms()


Node = Term | AnyOf | Query
