"""What is stored: configs, logs and records, their folders, and the levels that they claim."""

__all__: list[str] = []
