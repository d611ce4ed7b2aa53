"""The environment inside other tools. Inspect AI finds `inspect_tasks` by an entry point."""

from escape_eval.bridges.curriculum import Curriculum
from escape_eval.bridges.grpo import GrpoRooms

__all__ = ["Curriculum", "GrpoRooms"]
