"""Models run in this process through transformers. Importing this loads no torch."""

from agents.backends.local.backend import LocalBackend

__all__ = ["LocalBackend"]
