"""An agent and an environment, built from a config, that play one level at a time."""

from collections.abc import Callable, Sequence
from threading import Event
from typing import Any

from agents.backends import Backend, ModelSpec
from agents.base import Agent
from agents.catalog import agent_class, make_agent
from agents.model_agent import ModelAgent
from agents.options import ModelOptions
from agents.rules import calibrates_on
from escape_eval.episode import play_episode
from escape_eval.log import Episode
from escape_eval.store.config import RunConfig
from levels.errors import LevelError, UserError
from levels.schema import Level

Loader = Callable[[ModelSpec], Backend]


def takes_rule(agent: str) -> bool:
    return calibrates_on(agent_class(agent)) is not None


def build_agent(
    config: RunConfig, load: Loader, rule: Any = None, levels: Sequence[Level] | None = None
) -> Agent:
    if taken := {"name", "model", "captioner", "rule"} & set(config.options):
        raise UserError(f"{taken.pop()!r} is not an agent option")
    model, captioner = (load(spec) if spec else None for spec in (config.model, config.captioner))
    extra = {} if rule is None else {"rule": rule}
    options = dict(config.options)
    if config.inherited_reask is False and issubclass(
        agent_class(config.agent).Options, ModelOptions
    ):
        options.setdefault("reask", False)
    agent = make_agent(config.agent, model, captioner, **options, **extra)
    if isinstance(agent, ModelAgent) and agent.options.shots:
        shots = config.shots(config.open_levels() if levels is None else levels)
        agent.examples_origin = None if shots is None else shots.origin
    return agent


class Player:
    """For one thread at a time."""

    def __init__(self, config: RunConfig, levels: Sequence[Level], load: Loader, rule: Any) -> None:
        self.agent = build_agent(config, load, rule, levels)
        self._shots = config.shots(levels)
        self._env, self._seed = config.make_env(levels), config.seed
        self._guided = config.guided

    def play(self, index: int, stopped: Event | None = None) -> Episode:
        try:
            if self._shots and isinstance(self.agent, ModelAgent):
                self.agent.examples = self._shots.for_level(self._env.levels[index])
            return play_episode(
                self._env, self.agent, index, self._seed, guided=self._guided, stopped=stopped
            )
        except LevelError as error:
            return unplayed(self._env.levels, index, str(error))
        except UserError:
            raise
        except Exception as error:
            return unplayed(self._env.levels, index, f"{type(error).__name__}: {error}")


def unplayed(levels: Sequence[Level], index: int, error: str) -> Episode:
    """The record of a failure that left no steps, such as a level that cannot be drawn."""
    try:
        level = levels[index]
        name, family, task, tags = level.id, level.family, level.task, dict(level.tags)
    except Exception:
        name, family, task, tags = f"level {index}", f"level {index}", "unknown", {}
    return Episode(
        version=1,
        index=index,
        level=name,
        family=family,
        fingerprint="",
        task=task,
        tags=tags,
        seed=0,
        error=error.encode(errors="replace").decode(),
    )
