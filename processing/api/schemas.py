"""What the API accepts, and how it describes the records of `processing.delivery.records`."""

from typing import Annotated, Any, Literal
from uuid import UUID

from pydantic import AfterValidator, BaseModel, ConfigDict, Field

from processing.models import SourceType, Verdict
from processing.query.filters import Status


def _without_nul(text: str) -> str:
    if b"\0" in text.encode():  # and half a surrogate pair raises a ValueError of its own
        raise ValueError("Text cannot hold a NUL character.")
    return text


Text = Annotated[str, AfterValidator(_without_nul)]
Moment = Annotated[str, Field(json_schema_extra={"format": "date-time"})]


class ArticleQuery(BaseModel):
    search: Text = Field("", description='Words, "a phrase", or -excluded.')
    topic: Text = Field("", description="A topic's name, or (none).")
    source: Text = Field("", description="A source's name.")
    type: Text = Field("", description=f"One of {', '.join(SourceType.values)}.")
    status: Text = Field("", description=f"One of {', '.join(Status.values)}.")
    since: Text = Field("", description="Collected on or after this ISO 8601 day or moment.")
    until: Text = Field("", description="Collected on or before this day or moment.")
    order: Literal["newest", "oldest", "best"] | None = Field(
        None, description="By default a search's best matches come first, and otherwise the newest."
    )
    limit: int = Field(50, ge=1, le=200, description="Articles to a page.")
    cursor: Text = Field("", description="Set by the link in `next`.")


class NewAnalysis(BaseModel):
    model_config = ConfigDict(extra="forbid")

    verdict: Verdict
    summary: Text = ""
    key_points: list[Text] = []
    tags: list[Text] = []
    replaces: UUID | None = Field(
        None, description="The `decision` of the analysis to replace.", examples=[None]
    )


class Analysis(BaseModel):
    verdict: Verdict
    summary: str
    key_points: list[str]
    tags: list[str]
    author: str | None = Field(description="A user's name, or else the model's.")
    model: str | None
    to_check: bool = Field(description="A model wrote it, and no person has checked it.")
    decision: UUID = Field(description="Names this version of the analysis.")
    saved_at: Moment


class ListedPaper(BaseModel):
    arxiv_id: str | None
    authors: list[str]
    pdf_available: bool


class Paper(ListedPaper):
    sections: dict[str, str]


class ListedArticle(BaseModel):
    id: UUID
    url: str
    url_hash: str
    source: SourceType
    source_name: str
    title: str
    published_at: Moment | None
    scraped_at: Moment | None
    topic: str | None
    authors: list[str]
    metadata: dict[str, Any]
    story: UUID = Field(description="Shared by the copies of one text.")
    arxiv: ListedPaper | None
    analysis: Analysis | None


class Article(ListedArticle):
    content: str
    arxiv: Paper | None


class ArticlePage(BaseModel):
    results: list[ListedArticle]
    next: str | None = Field(description="The next page's address, or null on the last.")


class Problem(BaseModel):
    detail: str


class Clash(Problem):
    current: Analysis | None
