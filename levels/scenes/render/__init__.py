"""The software renderer. It loads numba, so nothing imports it before a room is needed."""

__all__: list[str] = []
