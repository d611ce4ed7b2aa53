"""What rooms are built and furnished with. Each kind is a function from randomness to a mesh."""

__all__: list[str] = []
