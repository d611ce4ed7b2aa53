"""The searcher: `eyes` holds the level and tells what is in sight, and `agent` decides."""

__all__: list[str] = []
