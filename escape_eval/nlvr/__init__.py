"""The NLVR protocol: its figures, its predictions file, and choosing a prompt."""

from escape_eval.nlvr.figures import Counts, SentenceFigures, sentence_figures
from escape_eval.nlvr.predictions import write_predictions

__all__ = ["Counts", "SentenceFigures", "sentence_figures", "write_predictions"]
