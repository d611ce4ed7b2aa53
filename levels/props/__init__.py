"""Props and their targets: the catalogue, and the prop collection and prop usage tasks."""

__all__: list[str] = []
