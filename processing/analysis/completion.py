"""A chat completion, in the shapes that servers really send."""

import re
from typing import Annotated

from pydantic import BaseModel, BeforeValidator, Field

from processing.text.cleaning import one_line

Count = Annotated[int, BeforeValidator(lambda count: count or 0), Field(ge=0, lt=2**30)]

# Some chat templates put the opening tag in the prompt, and a cut-off answer has no closing one.
_THINKING = re.compile(r"\A(?!\s*[{`]).*?</think>|\A\s*<think>.*", re.DOTALL)


class Usage(BaseModel):
    prompt_tokens: Count = 0
    completion_tokens: Count = 0
    total_tokens: Count = 0

    @property
    def billed(self) -> int:
        """Gemini and xAI count thinking only in the total."""
        return max(self.total_tokens, self.prompt_tokens + self.completion_tokens)


class _Part(BaseModel):
    type: str = "text"
    text: str | None = None


class Message(BaseModel):
    content: str | list[_Part] | None = None
    refusal: str | None = None

    @property
    def text(self) -> str:
        """What the model answered, without what it thought first."""
        content = self.content or ""
        if isinstance(content, list):
            content = "".join(part.text or "" for part in content if part.type == "text")
        return _THINKING.sub("", content)


class Choice(BaseModel):
    message: Message = Message()  # Gemini leaves it out when it filters
    finish_reason: str | None = None


class Completion(BaseModel):
    choices: list[Choice] = Field(min_length=1)
    model: str | None = None
    usage: Usage | None = None

    @property
    def model_name(self) -> str:
        """Never empty, for the name is what marks an analysis as a model's."""
        return one_line(self.model or "").strip() or "LLM"
