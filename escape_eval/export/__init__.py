"""Episodes as a data set of conversations, for supervised fine-tuning."""

__all__: list[str] = []
