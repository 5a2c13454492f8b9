from processing.models import briefing, feed, membership, ranking, revision, webhook  # noqa: F401
from processing.models.alias import Alias
from processing.models.analyser import Analyser, AnalysisJob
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
from processing.models.search import SearchEntry, TextChange
from processing.models.story import StoryKey
from processing.models.token import ApiToken
from processing.models.topic import Topic

__all__ = [
    "Alias",
    "Analyser",
    "Analysis",
    "AnalysisJob",
    "ApiToken",
    "Article",
    "ArxivMetadata",
    "DeletedArticle",
    "FailedTask",
    "Failure",
    "Origin",
    "SearchEntry",
    "SourceType",
    "Stage",
    "StoryKey",
    "TextChange",
    "TextSource",
    "Topic",
    "Verdict",
]
