"""From a level to a request and the reply to teach.

The request is not written here. The `multi-image` agent plays the level, and what it asks is
taken down, so training and play cannot drift apart.
"""

from collections.abc import Sequence
from dataclasses import dataclass

from agents.backends.base import Backend, Decoding, ModelInfo, Part, Reply
from agents.methods import MultiImageAgent
from agents.tuning.settings import Style, TuneSettings
from escape_env.env import EscapeRoomEnv
from levels.errors import LevelError
from levels.schema import Level


@dataclass(frozen=True)
class Example:
    level: str
    context: Sequence[Part]
    prompt: str
    reply: str
    """The only part with a loss."""


class _Listener(Backend):
    """Keeps the last request, and says nothing."""

    info = ModelInfo(name="the model being tuned")

    def generate(
        self, context: Sequence[Part], prompts: Sequence[str], decoding: Decoding
    ) -> list[Reply]:
        self.context, self.prompt = context, prompts[0]
        return [Reply(text="")]


class Teacher:
    """Makes the examples of one style."""

    def __init__(self, settings: TuneSettings, style: Style) -> None:
        self._listener = _Listener()
        self._style, self._image_size = style, settings.image_size
        self.agent = MultiImageAgent(self._listener, **settings.options, style=style)

    def check(self, level: Level) -> None:
        """Raise if the level cannot be taught. It draws nothing."""
        solution = level.exit.solution
        if level.task == "escape" or solution is None:
            raise LevelError(f"{level.id} is a room of several locks; tune on single questions")
        if self._style != "direct" and not solution.paths:
            raise LevelError(
                f"{level.id} has no key steps, which the style {self._style} teaches; "
                "add them, or use --style direct"
            )

    def example(self, level: Level, variant: int = 0) -> Example:
        """`variant` picks a wording of the question, counting round and round."""
        self.check(level)
        env = EscapeRoomEnv(levels=[level], image_size=self._image_size)
        obs, info = env.reset(options={"level": 0})
        self.agent.reset()
        while "outcome" not in info:
            obs, _, _, _, info = env.step(self.agent.act(obs, info))
        assert level.exit.question is not None
        wordings = self.agent.answer_prompts(level.exit.question)
        prompt = self._listener.prompt.replace(wordings[0], wordings[variant % len(wordings)])
        return Example(level.id, self._listener.context, prompt, self._reply(level, prompt))

    def _reply(self, level: Level, prompt: str) -> str:
        solution = level.exit.solution
        assert solution is not None
        answer = solution.model_reply()
        if "<ans>" in prompt:
            answer = f"<ans>{answer}</ans>"
        steps = () if self._style == "direct" else solution.paths[0]
        return " ".join([*(step.text for step in steps), answer])
