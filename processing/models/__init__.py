from processing.db import lookups  # noqa: F401  Registers `among`.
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
from processing.models.article_import import ArticleImport
from processing.models.briefing import BriefedArticle, Briefing, Recipient
from processing.models.failure import FailedTask, Failure, Stage
from processing.models.feed import Feed
from processing.models.membership import SourceMembership, TopicMembership
from processing.models.origin import Origin
from processing.models.ranking import Score
from processing.models.revision import Revision
from processing.models.search import SearchEntry, TextChange
from processing.models.story import StoryKey
from processing.models.token import ApiToken
from processing.models.topic import Topic
from processing.models.webhook import Webhook, WebhookCall

__all__ = [
    "Alias",
    "Analyser",
    "Analysis",
    "AnalysisJob",
    "ApiToken",
    "Article",
    "ArticleImport",
    "ArxivMetadata",
    "BriefedArticle",
    "Briefing",
    "DeletedArticle",
    "FailedTask",
    "Failure",
    "Feed",
    "Origin",
    "Recipient",
    "Revision",
    "Score",
    "SearchEntry",
    "SourceMembership",
    "SourceType",
    "Stage",
    "StoryKey",
    "TextChange",
    "TextSource",
    "Topic",
    "TopicMembership",
    "Verdict",
    "Webhook",
    "WebhookCall",
]
