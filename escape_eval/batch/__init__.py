"""Play many episodes into a folder: on threads or on Ray, within a budget, resumably."""

__all__: list[str] = []
