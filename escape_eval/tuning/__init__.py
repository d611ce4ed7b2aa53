"""Training runs: which levels they use, their folders, and what they leave for testing."""

__all__: list[str] = []
