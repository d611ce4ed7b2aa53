"""The fact judge. It checks claims against what a level's facts say, with no model."""

__all__: list[str] = []
