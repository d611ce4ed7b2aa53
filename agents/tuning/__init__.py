"""Teach a local model the right replies to levels. Only `learner` and `lora` load torch."""

__all__: list[str] = []
