"""Sentence puzzles: is a statement true of three boxes of shapes?"""

from levels.sentences.puzzle import SentencePuzzle, make_sentence, make_sentences
from levels.sentences.reading import read_truth

__all__ = ["SentencePuzzle", "make_sentence", "make_sentences", "read_truth"]
