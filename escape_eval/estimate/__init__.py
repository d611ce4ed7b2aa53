"""What a run would ask of its models, found without calling one."""

__all__: list[str] = []
