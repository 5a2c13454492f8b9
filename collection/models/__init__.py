from collection.models.entry import EntryState, ListedEntry, PageClaim
from collection.models.host import Host
from collection.models.reasons import Reason
from collection.models.run import Heartbeat, Run, Trigger
from collection.models.source import ARXIV_API, ScraperSetting, SourceQuerySet
from collection.models.status import Condition

__all__ = [
    "ARXIV_API",
    "Condition",
    "EntryState",
    "Heartbeat",
    "Host",
    "ListedEntry",
    "PageClaim",
    "Reason",
    "Run",
    "ScraperSetting",
    "SourceQuerySet",
    "Trigger",
]
