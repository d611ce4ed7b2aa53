"""Whole rooms in three dimensions: a chain of locks, and the containers that they keep shut."""

__all__: list[str] = []
