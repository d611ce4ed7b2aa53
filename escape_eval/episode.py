"""Play a level and keep its record, for agents and people alike."""

import hashlib
import time
from threading import Event
from typing import Any

import gymnasium as gym

from agents.backends.base import ModelError
from agents.base import Agent
from agents.baselines import ToldAgent
from agents.loop import take_turns
from agents.trace import Trace
from escape_env.env import EscapeRoomEnv, Info, Observation
from escape_env.planner import shortest_steps
from escape_eval.log import Episode, Step
from levels.errors import LevelError, UserError
from levels.schema import Level


class Recorder:
    """Steps an environment through one level and keeps the record."""

    def __init__(self, env: EscapeRoomEnv, index: int, run_seed: int = 0) -> None:
        self._env, self._index, self._started = env, index, time.perf_counter()
        self.obs, self.info = env.reset(options={"level": index})
        # Tied to the level alone, so that results do not depend on order or on workers.
        digest = hashlib.sha256(f"{run_seed}/{env.level.id}".encode()).digest()
        self.seed = int.from_bytes(digest[:4]) >> 1
        self._steps: list[Step] = []
        self._late_looks = 0

    @property
    def done(self) -> bool:
        return "outcome" in self.info

    def step(self, action: str, trace: Trace | None = None) -> None:
        before, tried, window = self.info, len(self._env.attempts), self._env.state.window
        # Half a surrogate pair, as in a cut-off reply, cannot be written as UTF-8.
        action = action.encode(errors="replace").decode()
        self.obs, reward, _, _, self.info = self._env.step(action)
        step = Step(
            view=before["view"],
            window=window,
            seen=before["seen"],
            action=action,
            message=self.info["message"],
            invalid=self.info["invalid"],
            reward=reward,
            attempt=self._env.attempts[-1] if len(self._env.attempts) > tried else None,
            trace=trace or Trace(),
        )
        self._late_looks += step.trace.after_decision
        self._steps.append(step)

    def episode(self, error: str | None = None) -> Episode:
        level, info = self._env.level, self.info
        verdict: dict[str, Any] = {
            name: info[name] for name in ("outcome", "score", "strict") if self.done
        }
        facts = {
            view.name: tuple(fact for shown in view.forms() for fact in shown.facts)
            for view in level.views
        }
        return Episode(
            version=1,
            index=self._index,
            level=level.id,
            family=level.family,
            fingerprint=level.fingerprint(),
            task=level.task,
            tags=dict(level.tags),
            seed=self.seed,
            error=error,
            looks=info["looks"] - self._late_looks,
            images=len(self._env.state.looks),
            hints=info["hints"],
            steps=tuple(self._steps),
            labels=level.labels(),
            locks=level.locks,
            scenes=tuple(facts),
            facts={name: shown for name, shown in facts.items() if shown},
            shortest=shortest_steps(level) if level.task == "escape" else None,
            seconds=round(time.perf_counter() - self._started, 3),
            extent=info.get("extent"),
            **verdict,
        )


def play_episode(
    env: gym.Env[Any, Any],
    agent: Agent,
    index: int,
    seed: int = 0,
    *,
    guided: bool = False,
    stopped: Event | None = None,
) -> Episode:
    """Play one level. A failure in play is returned as an episode with `error` set.

    Only a `UserError` that would end every episode (a bad key, a spent budget) is raised, and a
    `LevelError` if the level cannot be opened at all. `guided` is for recording a calibration: in a
    whole room, the true code is entered in place of each forced answer. Once `stopped` is set, the
    agent is not asked again.
    """
    room = _bare(env)
    if not isinstance(agent, Agent):
        raise UserError(f"agent must be an Agent, as from agents.make_agent, not {agent!r:.60}")
    recorder = Recorder(room, index, seed)

    def step(action: str, trace: Trace) -> tuple[Observation, Info]:
        recorder.step(*(_guide(room.level, action, trace) if guided else (action, trace)))
        if stopped and stopped.is_set():
            raise UserError("the run has stopped")
        return recorder.obs, recorder.info

    try:
        agent.reset(recorder.seed)
        if isinstance(agent, ToldAgent):
            agent.reveal(room.level)
        take_turns(agent, recorder.obs, recorder.info, step)
    except (LevelError, ModelError) as error:
        return recorder.episode(error=str(error) or type(error).__name__)
    except UserError:
        raise
    except Exception as error:
        return recorder.episode(error=f"{type(error).__name__}: {error}")
    return recorder.episode()


def _bare(env: object) -> EscapeRoomEnv:
    """Without the checks that `gym.make` adds. Any other wrapper would be skipped unnoticed."""
    while isinstance(env, gym.wrappers.OrderEnforcing | gym.wrappers.PassiveEnvChecker):
        env = env.env
    if not isinstance(env, EscapeRoomEnv):
        kind = type(env).__name__
        raise UserError(f'env must be gym.make("EscapeRoom-v0") with no wrapper, not {kind}')
    return env


def _guide(level: Level, action: str, trace: Trace) -> tuple[str, Trace]:
    """The agent sees the lock open, and never the code. Its own answer stays in the trace."""
    if level.task != "escape" or trace.reason != "forced" or trace.assessment is None:
        return action, trace
    lock = level.lock(trace.assessment.lock)
    assert lock.solution is not None
    notes = (*trace.notes, "the calibrator entered the true code")
    entry = f"enter {lock.solution.model_reply()} at {lock.name}"
    return entry, trace.model_copy(update={"notes": notes})
