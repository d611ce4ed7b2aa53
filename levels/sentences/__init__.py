"""Sentence puzzles: is a statement true of three boxes of shapes?"""

__all__: list[str] = []
