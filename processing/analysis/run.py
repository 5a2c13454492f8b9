"""Analyses articles one after another. The worker's task and `analyze` both come through here."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import timedelta
from uuid import UUID

from django.conf import settings
from django.db import transaction

from processing.analysis import jobs, rests
from processing.analysis.answer import Answer, read_answer, vet
from processing.analysis.client import complete
from processing.analysis.completion import Usage
from processing.analysis.errors import RequestError
from processing.analysis.prompt import Prompt, build_prompt, whole_text
from processing.analysis.quotations import QuotationCheck
from processing.models import Analyser, Article
from processing.review.decisions import record_model_analysis


@dataclass(frozen=True, slots=True)
class Result:
    article: Article
    verdict: str = ""  # empty after an error, and when a person was quicker
    tokens: int = 0
    error: RequestError | None = None
    rest: rests.Rest | None = None  # which that error began


def work_through(article_ids: Iterable[UUID], timeout: float) -> Iterator[Result]:
    """Skips what needs no model by its turn. Ends early at a rest, or in DailyCapError."""
    for pk in article_ids:
        if result := _analyse(pk, timeout):
            yield result
            if result.rest:
                return


def _analyse(pk: UUID, timeout: float) -> Result | None:
    article = jobs.unanswered().select_related("origin", "topic", "arxiv").filter(pk=pk).first()
    if article is None:
        return None
    prompt = build_prompt(article)
    lease = timedelta(seconds=2 * timeout, minutes=1)  # a request may have to be sent twice
    claim = jobs.claim(article, prompt.tokens + settings.GLEANERY_LLM_ANSWER_TOKENS, lease)
    if claim is None:
        return None
    try:
        return _ask(claim, prompt, timeout)
    except RequestError as error:
        if not error.may_be_billed:
            jobs.charge(claim, 0)
        is_last = error.is_permanent or claim.attempt >= jobs.MAX_ATTEMPTS
        with transaction.atomic():
            Analyser.load(lock=True)  # before the job's row, as in a claim
            jobs.fail(article, error.cause, last_attempt=is_last)
            return Result(article, error=error, rest=rests.note_failure(article, error))
    except KeyboardInterrupt:
        jobs.release(claim)
        raise


def _ask(claim: jobs.Claim, prompt: Prompt, timeout: float) -> Result:
    completion = complete(prompt, Answer.model_json_schema(), timeout)
    usage = completion.usage or Usage()
    jobs.charge(claim, usage.billed or claim.tokens)  # not every server counts
    findings = vet(read_answer(completion), QuotationCheck(whole_text(claim.article)))
    with transaction.atomic():
        analysis = record_model_analysis(
            claim.article,
            findings,
            model_name=settings.GLEANERY_LLM_MODEL or completion.model_name,
            prompt_tokens=usage.prompt_tokens,
            completion_tokens=usage.billed - usage.prompt_tokens,
        )
        jobs.succeed(claim)
    rests.note_success()
    return Result(claim.article, analysis.verdict if analysis else "", usage.billed)
