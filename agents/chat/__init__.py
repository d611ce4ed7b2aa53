"""`chat`: a model that plays freely, in one conversation, with the actions as tools."""

__all__: list[str] = []
