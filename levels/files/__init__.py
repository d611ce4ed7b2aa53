"""Users' own levels: folders and tables."""

__all__: list[str] = []
