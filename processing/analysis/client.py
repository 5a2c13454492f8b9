"""One request to an OpenAI-compatible server. No error from here repeats the key or address."""

import json
import re
from contextlib import suppress
from datetime import timedelta
from typing import Any
from urllib.parse import urlsplit

from django.conf import settings
from pydantic import ValidationError

from processing.analysis.completion import Completion
from processing.analysis.errors import RequestError
from processing.analysis.prompt import Prompt
from processing.network.errors import NetworkError, NotSentError
from processing.network.post import Answer as Reply
from processing.network.post import post
from processing.network.retry_after import retry_after
from processing.text.cleaning import one_line

LARGEST_REPLY = 2_000_000
LONGEST_QUOTED_ERROR = 300
LONGEST_RETRY_AFTER = timedelta(days=1)

_PATH = "/chat/completions"
_MODERATED = re.compile(rb"moderation|flagged", re.IGNORECASE)
_FILTER_CODES = ("content_filter", "content_policy_violation", "invalid_prompt")


def complete(prompt: Prompt, schema: dict[str, Any], timeout: float) -> Completion:
    request = {
        **({"model": settings.GLEANERY_LLM_MODEL} if settings.GLEANERY_LLM_MODEL else {}),
        "messages": [
            {"role": "system", "content": prompt.instructions},
            {"role": "user", "content": prompt.data},
        ],
        "response_format": {
            "type": "json_schema",
            "json_schema": {"name": "analysis", "strict": True, "schema": schema},
        },
    }
    limit = settings.GLEANERY_LLM_ANSWER_TOKENS
    reply = _send(request | {"max_tokens": limit}, timeout)
    if reply.status == 400 and b"max_completion_tokens" in reply.body:
        # Reasoning models insist on the newer name, which other servers do not know.
        reply = _send(request | {"max_completion_tokens": limit}, timeout)
    if reply.status != 200:
        raise _failure(reply)
    if reply.is_cut:
        raise RequestError("The LLM server's reply is too large.", may_be_billed=True)
    try:
        return Completion.model_validate_json(reply.body)
    except ValidationError:
        cause = f"The LLM server's reply is not a chat completion: {_message(reply)}"
        raise RequestError(cause, may_be_billed=True) from None


def quote(text: str) -> str:
    """A server's own words, made fit for the failure log."""
    text = one_line(text)
    if key := settings.GLEANERY_LLM_KEY:
        text = text.replace("\\/", "/").replace(key, "[key]")  # JSON may escape a slash
    return text[:LONGEST_QUOTED_ERROR]


def _send(request: dict[str, Any], timeout: float) -> Reply:
    base, key = urlsplit(settings.GLEANERY_LLM_URL), settings.GLEANERY_LLM_KEY
    if not (key.isascii() and key.isprintable()):
        raise RequestError("GLEANERY_LLM_KEY holds a character that cannot be sent.")
    try:
        return post(
            base._replace(path=base.path.rstrip("/").removesuffix(_PATH) + _PATH).geturl(),
            json.dumps(request).encode(),
            {"Authorization": f"Bearer {key}"} if key else {},
            seconds=timeout,
            most_bytes=LARGEST_REPLY,
            is_guarded=False,  # the operator named it, and it is often on this machine
        )
    except NotSentError as error:
        cause = f"The LLM server cannot be reached. {error} Check GLEANERY_LLM_URL."
        raise RequestError(cause) from None
    except NetworkError as error:
        raise RequestError(f"The LLM server gave no answer. {error}", may_be_billed=True) from None


def _failure(reply: Reply) -> RequestError:
    error, message = _error_in(reply), _message(reply)
    if reply.status == 403 and _MODERATED.search(reply.body):
        cause = f"The LLM server's moderation refused the article: {message}"
        return RequestError(cause, is_permanent=True)
    if error.get("code") in _FILTER_CODES:
        cause = f"The LLM server's content filter stopped the article: {message}"
        return RequestError(cause, is_permanent=True)
    # A server that refuses a key tends to quote a part of it.
    detail = "Check GLEANERY_LLM_KEY." if reply.status in (401, 403) else message
    return RequestError(
        f"The LLM server answered {reply.status}. {detail}".strip(),
        retry_after=retry_after(reply.headers, LONGEST_RETRY_AFTER),
    )


def _message(reply: Reply) -> str:
    return quote(str(_error_in(reply).get("message") or reply.body.decode(errors="replace")))


def _error_in(reply: Reply) -> dict[str, Any]:
    with suppress(ValueError, RecursionError):
        match json.loads(reply.body):
            case {"error": dict(error)} | [{"error": dict(error)}, *_]:  # the list is Gemini's
                return error
            case {"error": str(message)} | {"message": str(message)}:
                return {"message": message}
    return {}
