"""What the model must answer, and how much of its answer is believed."""

from typing import Annotated, Literal

from pydantic import AfterValidator, BaseModel, ConfigDict, ValidationError

from processing.analysis.client import quote
from processing.analysis.completion import Completion
from processing.analysis.errors import RequestError
from processing.analysis.quotations import QuotationCheck
from processing.models.analysis import LONGEST_TAG
from processing.review.findings import LONGEST_KEY_POINT, LONGEST_SUMMARY, MOST_ITEMS, Findings
from processing.review.tags import usual_spelling
from processing.text.cleaning import one_line, storable

Line = Annotated[str, AfterValidator(one_line)]


class Answer(BaseModel):
    # No limits here: Anthropic rejects a schema with `maxItems` or `maxLength`.
    model_config = ConfigDict(json_schema_extra={"additionalProperties": False})

    summary: Annotated[str, AfterValidator(storable)]
    key_points: list[Line]
    tags: list[Line]
    verdict: Literal["relevant", "not_relevant"]  # last, so that it follows from the rest


def read_answer(completion: Completion) -> Answer:
    choice = completion.choices[0]
    text, ending = choice.message.text, choice.finish_reason or ""
    if choice.message.refusal or ending == "refusal":
        cause = f"The model refused the article. {quote(choice.message.refusal or '')}".strip()
        raise RequestError(cause, may_be_billed=True, is_permanent=True)
    if ending.startswith("content_filter"):  # Gemini adds its reason
        cause = f"The LLM server's content filter stopped the answer ({quote(ending)})."
        raise RequestError(cause, may_be_billed=True, is_permanent=True)
    try:
        # A server that ignores the response format may wrap the object in a code fence.
        return Answer.model_validate_json(text[text.find("{") : text.rfind("}") + 1])
    except ValidationError:
        cause = "The model's answer is not the JSON that was asked for."
        if ending in ("length", "model_length"):
            cause = "The model's answer was cut off. Raise GLEANERY_LLM_ANSWER_TOKENS."
        raise RequestError(cause, may_be_billed=True) from None


def vet(answer: Answer, quotations: QuotationCheck) -> Findings:
    """An answer that was paid for is trimmed to the limits, not refused."""
    points = [point for point in answer.key_points if point and quotations.passes(point)]
    return Findings(
        verdict=answer.verdict,
        summary=quotations.sentences_that_pass(answer.summary)[:LONGEST_SUMMARY],
        key_points=[point[:LONGEST_KEY_POINT] for point in points[:MOST_ITEMS]],
        tags=[usual_spelling(tag) for tag in answer.tags[:MOST_ITEMS] if len(tag) <= LONGEST_TAG],
    )
