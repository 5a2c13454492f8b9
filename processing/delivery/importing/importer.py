"""Stores a file's records, a batch at a time. Running it again changes nothing."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import IO, Any
from uuid import UUID

from django.db import transaction

from processing.db.names import name_key
from processing.delivery.importing.files import Entry, Refusal, read_entries
from processing.delivery.importing.schema import ArticleRecord, PaperRecord
from processing.events import ArticleOutcome, ArticleScrapedEvent
from processing.ingest import memberships
from processing.ingest.dedup import DedupService
from processing.ingest.use_cases import ProcessScrapedArticleUseCase
from processing.models import Alias, Article, ArxivMetadata, Origin, SourceType, Topic
from processing.review.findings import Findings
from processing.review.importing import ImportedAnalysis, import_analyses
from processing.text.cleaning import storable
from processing.text.links import arxiv_id

RECORDS_AT_ONCE = 500
CHARACTERS_AT_ONCE = 4_000_000

# What stands in where a file names no source, or no author. No username can hold parentheses.
DEFAULT_SOURCE = "Imported"
UNNAMED_AUTHOR = "(imported)"
LIBRARY = "(library)"  # gave one verdict to a whole file, which is no news for a briefing


@dataclass(slots=True)
class Counts:
    new: int = 0
    known: int = 0
    deleted: int = 0
    analyses: int = 0
    refused: int = 0

    def __str__(self) -> str:
        deleted = f", {self.deleted:,} left deleted" if self.deleted else ""
        return (
            f"Articles: {self.new:,} new, {self.known:,} known{deleted}, {self.refused:,} refused. "
            f"Analyses added: {self.analyses:,}."
        )


class _IdsByName:
    """Reads all names at once, as an archive's export names thousands. It adds those it lacks."""

    def __init__(self, model: type[Topic] | type[Origin]) -> None:
        self._model = model
        self._exact: dict[str, Any] = dict(model.objects.values_list("name", "pk"))
        self._by_key = {name_key(name): pk for name, pk in self._exact.items()}

    def __contains__(self, name: str) -> bool:
        return name_key(name) in self._by_key

    def __getitem__(self, name: str) -> Any:
        if name not in self._exact:
            if name not in self:
                self._by_key[name_key(name)] = self._model.objects.create(name=name).pk
            self._exact[name] = self._by_key[name_key(name)]
        return self._exact[name]


class Importer:
    def __init__(
        self,
        topic: str = "",
        verdict: str = "",
        *,
        may_analyse: bool = True,
        may_add_topics: bool = True,
    ) -> None:
        """Every article joins `topic`. Those whose record has no analysis get `verdict`."""
        self.topic, self.verdict = topic, verdict
        self.may_analyse, self.may_add_topics = may_analyse, may_add_topics
        self.counts = Counts()
        self._topics, self._origins = _IdsByName(Topic), _IdsByName(Origin)

    def run(self, file: IO[bytes]) -> Iterator[Refusal]:
        """Imports as it is iterated. Raises UnreadableFileError."""
        for refusal in self._import(map(self._vet, read_entries(file))):
            self.counts.refused += 1
            yield refusal

    def _import(self, entries: Iterable[Entry | Refusal]) -> Iterator[Refusal]:
        batch: list[Entry] = []
        size = 0
        for entry in entries:
            if isinstance(entry, Refusal):
                yield entry
                continue
            batch.append(entry)
            size += entry.size
            if len(batch) == RECORDS_AT_ONCE or size >= CHARACTERS_AT_ONCE:
                yield from self._store(batch)
                batch, size = [], 0
        yield from self._store(batch)

    def _vet(self, entry: Entry | Refusal) -> Entry | Refusal:
        if isinstance(entry, Refusal):
            return entry
        if entry.record.analysis and not self.may_analyse:
            return Refusal(entry.line, "It has an analysis, and you may not add analyses.")
        if not self.may_add_topics:
            for name in self._topic_names(entry.record):
                if name not in self._topics:
                    return Refusal(entry.line, f"You may not add its topic, “{name}”.")
        return entry

    @transaction.atomic  # so that nobody hears of an article before it has its analysis
    def _store(self, batch: list[Entry]) -> list[Refusal]:
        records = [entry.record for entry in batch]
        ids, deleted = self._store_new(records)
        stored = [(ids[record.url_hash], record) for record in records if record.url_hash in ids]
        memberships.add_sources(
            [(pk, self._origins[name]) for pk, record in stored for name in record.source_names]
        )
        memberships.add_topics(
            [
                (pk, self._topics[name])
                for pk, record in stored
                for name in self._topic_names(record)
            ]
        )
        analyses = [analysis for pair in stored if (analysis := self._analysis(*pair))]
        self.counts.analyses += import_analyses(analyses) if analyses else 0
        return [
            Refusal(entry.line, "It could not be saved. The failure log has the cause.")
            for entry in batch
            if entry.record.url_hash not in ids and entry.record.url_hash not in deleted
        ]

    def _store_new(self, records: list[ArticleRecord]) -> tuple[dict[str, UUID], set[str]]:
        """Returns the ids of all that are stored by now, and the hashes of the deleted."""
        dedup = DedupService()
        ids = dedup.ids([record.url_hash for record in records])
        unknown = [record for record in records if record.url_hash not in ids]
        # An entry that shares its link with others is told apart by its hash alone.
        hashes = Alias.objects.resolve([record.url for record in unknown if record.owns_its_url])
        for record in unknown:
            record.url_hash = hashes.get(record.url, record.url_hash)
        ids |= dedup.ids(hashes.values())
        deleted = dedup.deleted([record.url_hash for record in unknown]) - ids.keys()

        new: dict[str, ArticleRecord] = {}
        for record in unknown:
            if record.url_hash not in ids and record.url_hash not in deleted:
                new.setdefault(record.url_hash, record)
        outcomes = ProcessScrapedArticleUseCase().execute_many(self._events(new.values()))
        ids |= dedup.ids(new.keys())
        _complete_papers((ids[key], record) for key, record in new.items() if key in ids)

        added = outcomes.count(ArticleOutcome.NEW)
        self.counts.new += added
        self.counts.known += sum(record.url_hash in ids for record in records) - added
        self.counts.deleted += sum(record.url_hash in deleted for record in records)
        return ids, deleted

    def _events(self, records: Iterable[ArticleRecord]) -> list[ArticleScrapedEvent]:
        records = list(records)
        wanted = {record.id for record in records if record.id}
        free = wanted - set(Article.objects.filter(pk__among=wanted).values_list("pk", flat=True))
        events = []
        for record in records:
            events.append(self._event(record, record.id if record.id in free else None))
            free -= {record.id}
        return events

    def _event(self, record: ArticleRecord, article_id: UUID | None) -> ArticleScrapedEvent:
        paper = record.arxiv
        if not paper and not record.source and (number := arxiv_id(record.url)):
            paper = PaperRecord(arxiv_id=number)
        source_type = record.source or (SourceType.ARXIV if paper else SourceType.RSS)
        metadata, authors = record.metadata, record.authors
        if paper and source_type == SourceType.ARXIV:
            metadata = metadata | paper.model_dump(exclude={"authors"})
            authors = authors or paper.authors
        source = [*record.source_names, DEFAULT_SOURCE][0]
        topics = self._topic_names(record)
        return ArticleScrapedEvent(
            url=record.url,
            title=record.title,
            content=record.content,
            source=source,
            source_type=source_type,
            origin_id=self._origins[source],
            topic_id=self._topics[topics[0]] if topics else None,
            published_at=record.published_at,
            metadata=metadata,
            authors=tuple(authors),
            article_id=article_id,
            scraped_at=record.scraped_at,
            stored_hash=record.url_hash,
            story=record.story,
        )

    def _analysis(self, article_id: UUID, record: ArticleRecord) -> ImportedAnalysis | None:
        if not (given := record.analysis):
            if not self.verdict:
                return None
            return ImportedAnalysis(
                article_id, Findings(self.verdict), LIBRARY, for_briefings=False
            )
        author = given.author or UNNAMED_AUTHOR
        return ImportedAnalysis(
            article_id,
            given.findings,
            username="" if given.to_check else author,
            model_name=given.model or (author if given.to_check else ""),
            unread=given.unread,
            for_briefings=author != LIBRARY,
            saved_at=given.saved_at,
            decision=given.decision,
        )

    def _topic_names(self, record: ArticleRecord) -> list[str]:
        return [*record.topic_names, self.topic] if self.topic else record.topic_names


def _complete_papers(stored: Iterable[tuple[UUID, ArticleRecord]]) -> None:
    """An article from a feed or a blog may have gained what arXiv knows of it."""
    ArxivMetadata.objects.bulk_create(
        (
            ArxivMetadata(article_id=pk, **storable(record.arxiv.model_dump()))
            for pk, record in stored
            if record.arxiv and record.source not in (None, SourceType.ARXIV)
        ),
        ignore_conflicts=True,
    )
