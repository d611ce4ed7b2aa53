"""The generators: a function for each task type, from a random stream to an `Offer`."""

__all__: list[str] = []
