"""Analyses articles one after another. The worker's task and `analyze` both come through here."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import timedelta
from uuid import UUID

from django.conf import settings
from django.db import transaction
from django.utils import timezone

from processing.analysis import jobs
from processing.analysis.answer import Answer, read_answer, vet
from processing.analysis.client import CONNECT_TIMEOUT, RequestError, Usage, complete
from processing.analysis.prompt import Prompt, build_prompt, whole_text
from processing.analysis.quotations import QuotationCheck
from processing.analysis.tags import Vocabulary
from processing.models import Article
from processing.models.failure import FIRST_WAIT
from processing.review.decisions import record_model_analysis

# After so many in a row, further articles would only use up their attempts.
SERVER_FAULTS_TOLERATED = 3


@dataclass(frozen=True, slots=True)
class Result:
    article: Article
    verdict: str = ""  # empty after an error, and when a person was quicker
    tokens: int = 0
    error: RequestError | None = None


class ServerUnavailableError(Exception):
    def __init__(self, wait: timedelta) -> None:
        self.until = timezone.now() + wait
        until = f"{timezone.localtime(self.until):%Y-%m-%d %H:%M %Z}"
        super().__init__(f"The LLM server is failing or busy. Try again after {until}.")


def work_through(article_ids: Iterable[UUID], timeout: float) -> Iterator[Result]:
    """Skips what needs no model by its turn. Ends in DailyCapError or ServerUnavailableError."""
    faults = 0
    for pk in article_ids:
        if not (result := _analyse(pk, timeout)):
            continue
        yield result
        faults = faults + 1 if result.error and result.error.server_at_fault else 0
        if result.error and result.error.retry_after:
            raise ServerUnavailableError(result.error.retry_after)
        if faults == SERVER_FAULTS_TOLERATED:
            raise ServerUnavailableError(FIRST_WAIT)


def _analyse(pk: UUID, timeout: float) -> Result | None:
    article = jobs.unanswered().select_related("origin", "topic", "arxiv").filter(pk=pk).first()
    if article is None:
        return None
    vocabulary = Vocabulary.in_use()
    prompt = build_prompt(article, vocabulary.most_used())
    # A server may take the whole time-out to begin its reply, and then stall for as long again.
    lease = timedelta(seconds=2 * (CONNECT_TIMEOUT + timeout), minutes=1)
    claim = jobs.claim(article, prompt.tokens + settings.GLEANERY_LLM_ANSWER_TOKENS, lease)
    if claim is None:
        return None
    try:
        return _ask(claim, prompt, vocabulary, timeout)
    except RequestError as error:
        if not error.may_be_billed:
            jobs.charge(claim, 0)
        jobs.fail(article, error.cause, last_attempt=claim.attempt >= jobs.MAX_ATTEMPTS)
        return Result(article, error=error)
    except KeyboardInterrupt:
        jobs.release(claim)
        raise


def _ask(claim: jobs.Claim, prompt: Prompt, vocabulary: Vocabulary, timeout: float) -> Result:
    completion = complete(prompt, Answer.model_json_schema(), timeout)
    usage = completion.usage or Usage()
    tokens = usage.prompt_tokens + usage.completion_tokens
    jobs.charge(claim, tokens or claim.tokens)  # not every server counts
    findings = vet(read_answer(completion), QuotationCheck(whole_text(claim.article)), vocabulary)
    with transaction.atomic():
        analysis = record_model_analysis(
            claim.article,
            findings,
            model_name=settings.GLEANERY_LLM_MODEL or completion.model_name,
            prompt_tokens=usage.prompt_tokens,
            completion_tokens=usage.completion_tokens,
        )
        jobs.succeed(claim)
    return Result(claim.article, analysis.verdict if analysis else "", tokens)
