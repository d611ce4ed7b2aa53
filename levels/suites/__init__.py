"""The built-in suites, one module each."""

__all__: list[str] = []
