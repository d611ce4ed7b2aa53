"""The page behind `escape play`. Nothing here is public."""

__all__: list[str] = []
