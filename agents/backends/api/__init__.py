"""`openai:NAME`: OpenAI, and any server that speaks its chat completions."""

from agents.backends.api.backend import OpenAIBackend

__all__ = ["OpenAIBackend"]
