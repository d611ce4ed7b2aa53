"""Three-dimensional rooms, for the suite `scenes`."""

__all__: list[str] = []
