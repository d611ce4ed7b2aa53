"""The one episode loop."""

from collections.abc import Callable

from agents.base import Agent
from agents.trace import Trace
from escape_env.env import Info, Observation
from levels.errors import UserError


def take_turns(
    agent: Agent,
    obs: Observation,
    info: Info,
    step: Callable[[str, Trace], tuple[Observation, Info]],
) -> None:
    """Have the agent act until the episode ends. `step` carries out each action."""
    while "outcome" not in info:
        action = agent.act(obs, info)
        if not isinstance(action, str):
            raise UserError(f"{type(agent).__name__}.act must return text, not {action!r}")
        obs, info = step(action, agent.take_trace())
