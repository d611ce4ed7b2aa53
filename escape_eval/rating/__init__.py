"""Rate a player: find the rung of `scenes` at which it solves half the rooms."""

from escape_eval.rating.launch import rate
from escape_eval.rating.result import Rating, rating_of

__all__ = ["Rating", "rate", "rating_of"]
