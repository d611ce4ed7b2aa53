from .backends import (
    Backend as Backend,
    Budget as Budget,
    BudgetSpent as BudgetSpent,
    ContextOverflow as ContextOverflow,
    Decoding as Decoding,
    FatalModelError as FatalModelError,
    ImagePart as ImagePart,
    ModelError as ModelError,
    ModelInfo as ModelInfo,
    ModelSpec as ModelSpec,
    Reply as Reply,
    Token as Token,
    ToolCall as ToolCall,
    Turn as Turn,
    Unsupported as Unsupported,
    load_backend as load_backend,
    register_backend as register_backend,
)
from .base import Agent as Agent
from .catalog import (
    agent_names as agent_names,
    make_agent as make_agent,
    register_agent as register_agent,
)
from .explore import register_order as register_order
from .model_agent import ModelAgent as ModelAgent
from .options import ModelOptions as ModelOptions
from .rules import Rule as Rule, ScoreRule as ScoreRule
from .shots import Shots as Shots
from .trace import Assessment as Assessment, Call as Call, Trace as Trace, Verdict as Verdict
