from processing.models.analysis import Analysis, Verdict
from processing.models.article import (
    Article,
    ArxivMetadata,
    DeletedArticle,
    SourceType,
    TextSource,
)
from processing.models.failure import FailedTask, Failure, Stage
from processing.models.origin import Origin
from processing.models.topic import Topic

__all__ = [
    "Analysis",
    "Article",
    "ArxivMetadata",
    "DeletedArticle",
    "FailedTask",
    "Failure",
    "Origin",
    "SourceType",
    "Stage",
    "TextSource",
    "Topic",
    "Verdict",
]
