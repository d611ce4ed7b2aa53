"""The settings of a run, as the command and `escape_eval.run` take them."""

__all__: list[str] = []
