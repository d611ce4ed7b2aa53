"""Where the public names live. The package imports this when one is first used."""

from agents.backends import (
    Backend,
    Budget,
    BudgetSpent,
    ContextOverflow,
    Decoding,
    FatalModelError,
    ImagePart,
    ModelError,
    ModelInfo,
    ModelSpec,
    Reply,
    Token,
    ToolCall,
    Turn,
    Unsupported,
    load_backend,
    register_backend,
)
from agents.base import Agent
from agents.catalog import agent_names, make_agent, register_agent
from agents.explore import register_order
from agents.model_agent import ModelAgent
from agents.options import ModelOptions
from agents.rules import Rule, ScoreRule
from agents.shots import Shots
from agents.trace import Assessment, Call, Trace, Verdict
