"""The LLM analyser. What this module imports is light, because every command loads it."""

from processing.analysis.queue import is_on, retry

__all__ = ["is_on", "retry"]
