"""What the API accepts, and how it describes the records of `processing.delivery.records`."""

from typing import Annotated, Any, Literal
from uuid import UUID

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, create_model

from processing.models import SourceType, Verdict
from processing.query.filters import MEANINGS


def _without_nul(text: str) -> str:
    if b"\0" in text.encode():  # and half a surrogate pair raises a ValueError of its own
        raise ValueError("Text cannot hold a NUL character.")
    return text


Text = Annotated[str, AfterValidator(_without_nul)]
Moment = Annotated[str, Field(json_schema_extra={"format": "date-time"})]


_filters: dict[str, Any] = {
    name: (Text, Field("", description=meaning)) for name, meaning in MEANINGS.items()
}


class ArticleQuery(create_model("Filters", **_filters)):  # type: ignore[misc]
    order: Literal["newest", "oldest", "likely", "decided", "changed", "best"] | None = Field(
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
    unread: bool = Field(description="It was dismissed in bulk, without being read.")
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
    topics: list[str] = Field(description="All that it belongs to, `topic` first.")
    sources: list[str] = Field(description="All that listed it, `source_name` first.")
    score: float | None = Field(description="Higher is likelier to be relevant. No probability.")


class Article(ListedArticle):
    content: str
    arxiv: Paper | None


class ArticleList(BaseModel):
    results: list[ListedArticle]
    next: str | None = Field(description="The next page's address, or null on the last.")
    poll: str = Field("", description="With order=changed: where later changes will appear.")


class Problem(BaseModel):
    detail: str


class Conflict(Problem):
    current: Analysis | None
