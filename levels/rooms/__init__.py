"""Whole rooms: a graph of locks, what opens each, and the furniture that holds it all."""

__all__: list[str] = []
