"""Models behind one narrow interface."""

from agents.backends.base import (
    Backend,
    BudgetSpent,
    ContextOverflow,
    Decoding,
    FatalModelError,
    ImagePart,
    ModelError,
    ModelInfo,
    Part,
    Reply,
    Token,
    Tool,
    ToolCall,
    Turn,
    Unsupported,
)
from agents.backends.budget import Budget, Usage
from agents.backends.loading import load_backend, register_backend
from agents.backends.price import Price
from agents.backends.spec import ModelSpec

__all__ = [
    "Backend",
    "Budget",
    "BudgetSpent",
    "ContextOverflow",
    "Decoding",
    "FatalModelError",
    "ImagePart",
    "ModelError",
    "ModelInfo",
    "ModelSpec",
    "Part",
    "Price",
    "Reply",
    "Token",
    "Tool",
    "ToolCall",
    "Turn",
    "Unsupported",
    "Usage",
    "load_backend",
    "register_backend",
]
