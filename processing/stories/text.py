"""An article as it is compared."""

from dataclasses import dataclass
from functools import cached_property

from processing.models import Article
from processing.text.words import spaced_words


@dataclass(frozen=True, eq=False)
class Text:
    article: Article
    spaced_words: str

    @cached_property
    def words(self) -> list[str]:
        return self.spaced_words.split()

    @cached_property
    def vocabulary(self) -> set[str]:
        return set(self.words)

    @cached_property
    def names(self) -> set[str]:
        """The words that it never writes in lower case."""
        plain = " ".join(word for word in self.article.content.split() if word == word.lower())
        return self.vocabulary - set(spaced_words(plain).split())

    @cached_property
    def title(self) -> list[str]:
        return spaced_words(self.article.title).split()

    @property
    def publisher(self) -> tuple[int, list[str]]:
        """The source, and the host in the address."""
        return self.article.origin_id, self.article.url.split("/")[2:3]

    def words_not_in(self, other: Text) -> int:
        return len(self.words) - sum(map(other.vocabulary.__contains__, self.words))
