"""The built-in mechanisms, one module each."""

__all__: list[str] = []
