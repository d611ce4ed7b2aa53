"""What every agent is: something that turns observations into action text."""

import random
from abc import ABC, abstractmethod
from typing import Any, ClassVar, Literal

from pydantic import ValidationError

from agents.backends.base import Backend
from agents.trace import Trace
from escape_env.env import Info, Observation
from levels.errors import UserError, explain
from levels.frozen import Frozen


class Agent(ABC):
    """Call `reset` before each episode, then `env.step(agent.act(obs, info))`.

    An agent plays one episode at a time. Agents are cheap to make, and may share a model.
    """

    Options: ClassVar[type[Frozen]] = Frozen
    """The settings that the agent takes as keywords. They are recorded with each run."""
    needs_model: ClassVar[bool] = False
    uses_captioner: ClassVar[bool] = False
    plays_rooms: ClassVar[bool] = True
    """Whether it can play rooms of several locks, and not only single questions."""
    calibrates_on: ClassVar[Literal["assessments", "votes"] | None] = None
    """Set by an agent with a stop rule, which it takes as the keyword `rule`.

    With "assessments" it records an `Assessment` at each step, commits only if `rule.decide` says
    so, and with no rule explores to the end. "votes" is the paper's method, which has no guarantee.
    """

    def __init__(
        self, model: Backend | None = None, captioner: Backend | None = None, **options: Any
    ) -> None:
        name = type(self).__name__
        if self.needs_model and model is None:
            raise UserError(f"{name} needs a model, such as hf:NAME or openai:NAME")
        if named := next((each for each in (model, captioner) if isinstance(each, str)), None):
            raise UserError(f"{name} takes a loaded model: pass agents.load_backend({named!r})")
        if unknown := sorted(set(options) - set(self.Options.model_fields)):
            known = ", ".join(self.Options.model_fields) or "none"
            raise UserError(f"{name} has no option {unknown[0]!r}; its options: {known}")
        try:
            self.options: Any = self.Options.model_validate(options)
        except ValidationError as error:
            raise UserError(f"{name}: {explain(error)}") from error
        self.model, self.captioner = model, captioner or model
        self._trace: dict[str, Any] = {}
        self.seed, self.rng = 0, random.Random(0)

    def reset(self, seed: int = 0) -> None:
        """Forget the last episode. The seed fixes every random choice in the next."""
        self._trace = {}
        self.seed, self.rng = seed, random.Random(seed)

    @abstractmethod
    def act(self, obs: Observation, info: Info) -> str: ...

    def identity(self) -> dict[str, Any]:
        """All that shapes its play besides models and stop rule, as JSON values."""
        return self.options.model_dump(mode="json")

    def measured_scores(self) -> list[str] | None:
        """The scores that its assessments will have, if it can tell in advance."""
        return None

    def record(self, **fields: Any) -> None:
        """Set fields of this step's `Trace`. Calls, held answers, notes and fallbacks add up."""
        for name, value in fields.items():
            adds_up = name in ("calls", "held", "notes", "fallbacks")
            self._trace[name] = (*self._trace.get(name, ()), *value) if adds_up else value

    def fall_back(self, kind: str, note: str) -> None:
        """Record a choice that was made for the model. Summaries count these by kind, and warn."""
        self.record(fallbacks=[kind], notes=[note])

    def take_trace(self) -> Trace:
        """What was recorded since the last time that this was called."""
        fields, self._trace = self._trace, {}
        return Trace(**fields)
