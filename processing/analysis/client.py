"""One request to an OpenAI-compatible server. No error from here repeats the key or address."""

import json
import time
from contextlib import suppress
from dataclasses import dataclass
from datetime import timedelta
from typing import Any

import requests
import urllib3
from django.conf import settings
from pydantic import BaseModel, Field, ValidationError

from processing.analysis.prompt import Prompt
from processing.text.cleaning import one_line

CONNECT_TIMEOUT = 10
LARGEST_REPLY = 2_000_000
LONGEST_QUOTED_ERROR = 300
LONGEST_RETRY_AFTER = timedelta(days=1)

# Refusals of one request. Any other status would meet the next article too.
_ABOUT_THE_ARTICLE = (400, 413, 422)


@dataclass
class RequestError(Exception):
    cause: str
    server_at_fault: bool = True
    may_be_billed: bool = False
    retry_after: timedelta = timedelta(0)


class Usage(BaseModel):
    prompt_tokens: int = Field(default=0, ge=0, lt=2**31)
    completion_tokens: int = Field(default=0, ge=0, lt=2**31)


class _Message(BaseModel):
    content: str | None = None


class _Choice(BaseModel):
    message: _Message
    finish_reason: str | None = None


class Completion(BaseModel):
    choices: list[_Choice] = Field(min_length=1)
    model: str | None = None
    usage: Usage | None = None

    @property
    def model_name(self) -> str:
        """Never empty, for the name is what marks an analysis as a model's."""
        return one_line(self.model or "").strip() or "LLM"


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
    response, body = _post(request | {"max_tokens": limit}, timeout)
    if response.status_code == 400 and b"max_completion_tokens" in body:
        # Reasoning models insist on the newer name, which other servers do not know.
        response, body = _post(request | {"max_completion_tokens": limit}, timeout)
    if response.status_code != 200:
        raise _refusal(response, body)
    try:
        return Completion.model_validate_json(body)
    except ValidationError:
        cause = f"The LLM server's reply is not a chat completion: {_quote(body)}"
        raise RequestError(cause, may_be_billed=True) from None


def _post(request: dict[str, Any], timeout: float) -> tuple[requests.Response, bytes]:
    deadline = time.monotonic() + timeout
    try:
        with requests.post(
            f"{settings.GLEANERY_LLM_URL}/chat/completions",
            json=request,
            auth=_add_key if settings.GLEANERY_LLM_KEY else None,
            timeout=(CONNECT_TIMEOUT, timeout),
            allow_redirects=False,
            stream=True,
        ) as response:
            return response, _read(response, deadline)
    except requests.exceptions.SSLError:
        raise RequestError("No secure connection to the LLM server could be made.") from None
    except requests.ConnectionError:
        raise RequestError("The LLM server cannot be reached. Check GLEANERY_LLM_URL.") from None
    except (requests.Timeout, urllib3.exceptions.TimeoutError, TimeoutError):
        cause = f"The LLM server did not answer within {timeout:g} seconds."
        raise RequestError(cause, may_be_billed=True) from None
    except (requests.RequestException, urllib3.exceptions.HTTPError) as error:
        cause = f"The exchange with the LLM server broke off ({type(error).__name__})."
        raise RequestError(cause, may_be_billed=True) from None


def _add_key(request: requests.PreparedRequest) -> requests.PreparedRequest:
    key = settings.GLEANERY_LLM_KEY
    if not (key.isascii() and key.isprintable()):
        raise RequestError("GLEANERY_LLM_KEY holds a character that cannot be sent.")
    request.headers["Authorization"] = f"Bearer {key}"
    return request


def _read(response: requests.Response, deadline: float) -> bytes:
    """Reads piece by piece: a server that drips keep-alive spaces never trips a socket's timer."""
    body = bytearray()
    while piece := response.raw.read1(65536, decode_content=True):
        body += piece
        if time.monotonic() > deadline:
            raise TimeoutError
        if len(body) > LARGEST_REPLY:
            raise RequestError("The LLM server's reply is too large.", may_be_billed=True)
    return bytes(body)


def _refusal(response: requests.Response, body: bytes) -> RequestError:
    status = response.status_code
    # A server that refuses a key tends to quote a part of it.
    detail = "Check GLEANERY_LLM_KEY." if status in (401, 403) else _quote(body)
    return RequestError(
        f"The LLM server answered {status}. {detail}".strip(),
        server_at_fault=status not in _ABOUT_THE_ARTICLE,
        retry_after=_retry_after(response),
    )


def _retry_after(response: requests.Response) -> timedelta:
    try:
        seconds = urllib3.Retry().parse_retry_after(response.headers.get("Retry-After", "0"))
    except (urllib3.exceptions.InvalidHeader, ValueError, OverflowError):
        seconds = 0
    return timedelta(seconds=min(seconds, LONGEST_RETRY_AFTER.total_seconds()))


def _quote(body: bytes) -> str:
    text = body.decode(errors="replace")
    with suppress(ValueError, LookupError, TypeError, RecursionError):
        text = str(json.loads(text)["error"]["message"])  # the usual shape of an error
    text = one_line(text)
    if key := settings.GLEANERY_LLM_KEY:
        text = text.replace("\\/", "/").replace(key, "[key]")  # JSON may escape a slash
    return text[:LONGEST_QUOTED_ERROR]
