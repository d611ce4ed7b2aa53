"""What themes share: patterns, pictures, architecture, doors, windows, lamps, rugs, hangings."""

__all__: list[str] = []
