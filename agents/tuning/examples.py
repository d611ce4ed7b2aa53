"""From a level to requests and the replies to teach.

The request is not written here. An agent plays the level (`multi-image`, or `conformal` in a whole
room), and what it asks is taken down, so training and play cannot drift apart.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from agents.backends.base import Backend, Decoding, ModelInfo, Part, Reply, Turn
from agents.chat.retold import Exchange
from agents.conformal_agent import ConformalAgent
from agents.loop import take_turns
from agents.methods import MultiImageAgent
from agents.model_agent import ModelAgent
from agents.trace import Trace
from agents.tuning.settings import Style, TuneSettings
from escape_env.env import EscapeRoomEnv, Info, Observation
from levels.errors import LevelError
from levels.schema import Level, Lock

_MAX_STEPS = 10_000


@dataclass(frozen=True)
class Example:
    level: str
    context: Sequence[Part]
    prompt: str
    reply: str
    """The only part with a loss."""

    @property
    def exchanges(self) -> list[Exchange]:
        return [Exchange([Turn.user(*self.context, self.prompt)], (), Turn.assistant(self.reply))]


class _Listener(Backend):
    """Keeps the last request, and says nothing."""

    info = ModelInfo(name="the model being tuned")

    def generate(
        self, context: Sequence[Part], prompts: Sequence[str], decoding: Decoding
    ) -> list[Reply]:
        self.context, self.prompt = context, prompts[0]
        return [Reply(text="") for _ in prompts]


class Teacher:
    """Makes the examples of one style."""

    def __init__(self, settings: TuneSettings, style: Style) -> None:
        self._listener = _Listener()
        self._style, self._image_size = style, settings.image_size
        options: dict[str, Any] = {**settings.options, "style": style, "reask": False}
        self.agent: ModelAgent = MultiImageAgent(self._listener, **options)
        self._room_agent = ConformalAgent(self._listener, **options)

    def check(self, level: Level) -> None:
        """Raise if the level cannot be taught. It draws nothing."""
        solutions = [lock.solution for lock in level.locks if lock.solution]
        if not solutions:
            raise LevelError(f"{level.id} asks no question, so there is no reply to teach")
        if self._style != "direct" and not all(solution.paths for solution in solutions):
            raise LevelError(
                f"{level.id} has no key steps, which the style {self._style} teaches; "
                "add them, or use --style direct"
            )

    def examples(self, level: Level, wording: int = 0) -> list[Example]:
        """One for each question. `wording` picks how it is asked, counting round and round."""
        env = EscapeRoomEnv(levels=[level], image_size=self._image_size, max_steps=_MAX_STEPS)
        agent = self.agent if level.is_single_question else self._room_agent
        found = []

        def step(action: str, trace: Trace) -> tuple[Observation, Info]:
            if action.startswith("answer"):
                found.append(self._example(level, level.exit, wording))
            elif (
                action == "abstain" and trace.assessment
            ):  # It has seen all there is for this lock.
                lock = level.lock(trace.assessment.lock)
                found.append(self._example(level, lock, wording))
                assert lock.solution is not None
                action = f"enter {lock.solution.model_reply()} at {lock.name}"
            obs, _, _, _, info = env.step(action)
            return obs, info

        agent.reset()
        take_turns(agent, *env.reset(options={"level": 0}), step)
        if not found:
            raise LevelError(f"none of the questions of {level.id} can be reached")
        return found

    def _example(self, level: Level, lock: Lock, wording: int) -> Example:
        assert lock.question is not None and lock.solution is not None
        wordings = self.agent.answer_prompts(lock.question)
        prompt = self._listener.prompt.replace(wordings[0], wordings[wording % len(wordings)])
        answer = lock.solution.model_reply()
        if "<ans>" in prompt:
            answer = f"<ans>{answer}</ans>"
        steps = () if self._style == "direct" else lock.solution.paths[0]
        reply = " ".join([*(step.text for step in steps), answer])
        return Example(level.id, self._listener.context, prompt, reply)
