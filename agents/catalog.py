"""Agents by name."""

from typing import Any

from agents.backends.base import Backend
from agents.base import Agent
from levels.errors import UserError
from levels.registry import Registry

_AGENTS: Registry[type[Agent]] = Registry(
    "agent",
    {
        "conformal": "agents.conformal_agent:ConformalAgent",
        "conformal-explorer": "agents.conformal_agent:ConformalAgent",
        "conformal-chat": "agents.chat.holding:ConformalChatAgent",
        "conformal-paper": "agents.paper_agent:PaperAgent",
        "multi-image": "agents.methods:MultiImageAgent",
        "captions": "agents.methods:CaptionsAgent",
        "scene-captions": "agents.methods:SceneCaptionsAgent",
        "retrieval": "agents.methods:RetrievalAgent",
        "retrieval-captions": "agents.methods:RetrievalCaptionsAgent",
        "memory": "agents.memory_agent:MemoryAgent",
        "chat": "agents.chat.agent:ChatAgent",
        "blind": "agents.methods:BlindAgent",
        "random": "agents.baselines:RandomAgent",
        "searcher": "agents.search.agent:SearcherAgent",
        "oracle": "agents.baselines:OracleAgent",
    },
)
# Names that stand for other defaults.
_PRESETS: dict[str, dict[str, Any]] = {
    "conformal-explorer": {"screen": 0.5, "glance": 0.5, "zooms": 2, "keep": 6},
}


def register_agent(name: str, agent: type[Agent]) -> None:
    _AGENTS.register(name, agent)


def agent_names() -> list[str]:
    return _AGENTS.names()


def agent_class(name: str) -> type[Agent]:
    """The class behind a registered name or a `module:Class` path."""
    found = _AGENTS.get(name)
    if not (isinstance(found, type) and issubclass(found, Agent)):
        raise UserError(f"{name!r} is not a subclass of agents.Agent")
    return found


def make_agent(
    name: str, model: Backend | None = None, captioner: Backend | None = None, **options: Any
) -> Agent:
    return agent_class(name)(model, captioner, **_PRESETS.get(name, {}) | options)
