"""The built-in themes, one to a module."""

__all__: list[str] = []
