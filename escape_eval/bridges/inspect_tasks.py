"""The task `escape_eval/escape_room`. `chat` plays it, so the scores are those of `escape run`."""

from collections.abc import Sequence
from typing import Any

import anyio
import anyio.to_thread
from inspect_ai import Task, task
from inspect_ai.dataset import Sample
from inspect_ai.scorer import Score, Scorer, Target, mean, scorer, stderr
from inspect_ai.solver import Generate, Solver, TaskState, solver
from inspect_ai.util import registry_info

from agents.chat.agent import ChatAgent
from agents.loop import take_turns
from agents.trace import Trace
from escape_env.env import Info, Observation
from escape_env.pointing import DEFAULT_COORDINATES, Coordinates
from escape_eval.bridges.inspect_model import InspectModel
from escape_eval.episode import Recorder
from escape_eval.store.config import RunConfig
from levels.picture import DEFAULT_SIZE
from levels.source import Source
from levels.suite import Split

_NAME = "escape_eval/escape_room"
_FIGURES = ("score", "strict", "looks")


@task
def escape_room(
    suite: str | Sequence[str] = "scenes",
    split: Split = "test",
    episodes: int | None = None,
    image_size: int = DEFAULT_SIZE,
    max_steps: int | None = None,
    zoom: bool | None = None,
    coordinates: Coordinates = DEFAULT_COORDINATES,
    hints: bool = False,
    chat: dict[str, Any] | None = None,
    **dials: Any,
) -> Task:
    """The arguments are the flags of `escape run`. `chat` holds that agent's options."""
    # Inspect's command line splits a value at its commas.
    words = [suite] if isinstance(suite, str) else list(suite)
    words += [f"{name}={value}" for name, value in dials.items()]
    config = RunConfig(
        agent="chat",
        options=chat or {},
        source=Source(suite=",".join(words), split=split),
        episodes=episodes,
        image_size=image_size,
        max_steps=max_steps,
        zoom=zoom,
        coordinates=coordinates,
        hints=hints,
    )
    ChatAgent.Options.model_validate(config.options)
    samples = [
        Sample(input=f"Escape from room {index + 1}.", id=index + 1, metadata={"level": index})
        for index in config.planned(config.open_levels())
    ]
    return Task(samples, solver=play(config.model_dump(mode="json")), scorer=escaped())


# Inspect puts the package before the name only if it lies in site-packages, and not in a clone.
if registry_info(escape_room).name != _NAME:
    task(name=_NAME)(escape_room.__wrapped__)


@solver
def play(settings: dict[str, Any]) -> Solver:
    config = RunConfig.model_validate(settings)
    levels = config.open_levels()
    options: dict[str, Any] = config.options

    def play_sample(state: TaskState, agent: ChatAgent) -> None:
        recorder = Recorder(config.make_env(levels), state.metadata["level"])

        def step(action: str, trace: Trace) -> tuple[Observation, Info]:
            recorder.step(action, trace)
            return recorder.obs, recorder.info

        try:
            take_turns(agent, recorder.obs, recorder.info, step)
        finally:
            # Inspect also scores a sample that one of its own limits has ended.
            kept = {*_FIGURES, "outcome", "level", "tags"}
            state.store.set("episode", recorder.episode().model_dump(include=kept))

    async def solve(state: TaskState, generate: Generate) -> TaskState:
        agent = ChatAgent(InspectModel(state), **options)
        # Inspect limits how many samples run at once, and anyio's own limit would be lower.
        await anyio.to_thread.run_sync(play_sample, state, agent, limiter=anyio.CapacityLimiter(1))
        return state

    return solve


@scorer(metrics={name: [mean(), stderr()] for name in _FIGURES})
def escaped() -> Scorer:
    async def score(state: TaskState, target: Target) -> Score:
        episode = state.store.get("episode")
        return Score(
            value={name: episode[name] for name in _FIGURES},
            explanation=episode["outcome"] or "stopped by a limit",
            metadata={"level": episode["level"], **episode["tags"]},
        )

    return score
