"""Model back ends, prompts and agents."""

from typing import TYPE_CHECKING

from levels.lazy import on_first_use

__all__ = [
    "Agent",
    "Assessment",
    "Backend",
    "Budget",
    "BudgetSpent",
    "Call",
    "ContextOverflow",
    "Decoding",
    "FatalModelError",
    "ImagePart",
    "ModelAgent",
    "ModelError",
    "ModelInfo",
    "ModelOptions",
    "ModelSpec",
    "Reply",
    "Rule",
    "ScoreRule",
    "Shots",
    "Token",
    "ToolCall",
    "Trace",
    "Turn",
    "Unsupported",
    "Verdict",
    "agent_names",
    "load_backend",
    "make_agent",
    "register_agent",
    "register_backend",
    "register_order",
]

if TYPE_CHECKING:
    from agents._public import *
else:
    __getattr__, __dir__ = on_first_use(__name__, __all__)
