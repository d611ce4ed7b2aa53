"""`conformal`: answer after each look, and commit once a calibrated rule allows it."""

import math
from collections.abc import Sequence
from typing import Any, Literal, Self

from pydantic import Field, model_validator

from agents.backends.base import Backend, ModelError, Part
from agents.explore import ORDERS
from agents.model_agent import ModelAgent
from agents.options import MAX_REPLIES, ModelOptions
from agents.pooling import add_votes, pool
from agents.reading import can_look, sole_question
from agents.room_tour import Tour
from agents.rules import Rule
from agents.trace import Assessment
from agents.votes import commit_votes
from escape_env.env import Info
from levels.errors import UserError
from levels.question import Question


class ConformalOptions(ModelOptions):
    order: str = "listed"
    memory: Literal["images", "captions"] = "images"
    samples: int = Field(default=1, ge=1, le=MAX_REPLIES)
    vote: bool = False
    when_exhausted: Literal["answer", "abstain"] = "answer"

    @model_validator(mode="after")
    def _samples_differ(self) -> Self:
        if self.samples > 1 and not self.temperature:
            raise ValueError("several samples need a temperature above 0")
        if self.samples * self.paths > MAX_REPLIES:
            raise ValueError(f"samples times paths must be at most {MAX_REPLIES}")
        return self


class ConformalAgent(ModelAgent):
    """With no `rule` it never commits, and so records every step for a calibration."""

    Options = ConformalOptions
    plays_rooms = True
    calibrates_on = "assessments"
    prompt_names = (*ModelAgent.prompt_names, "vote", "next_view")

    def __init__(
        self,
        model: Backend | None = None,
        captioner: Backend | None = None,
        *,
        rule: Rule | None = None,
        **options: Any,
    ) -> None:
        super().__init__(model, captioner, **options)
        if rule is not None and not hasattr(rule, "decide"):
            raise UserError("rule needs a `decide` method: wrap a StopRule in agents.ScoreRule")
        self.rule = rule
        self._next_view = ORDERS.get(self.options.order)

    def identity(self) -> dict[str, Any]:
        # What it does once the views have run out changes nothing that a calibration records.
        shaping = {
            name: value for name, value in super().identity().items() if name != "when_exhausted"
        }
        return shaping | {"order": self.options.order}

    def measured_scores(self) -> list[str] | None:
        # A subclass with an `assess` of its own may measure anything.
        if type(self).assess is not ConformalAgent.assess:
            return None
        measured = ["probability", "floored", "margin"] * self.model.info.logprobs
        return measured + ["agreement"] + ["vote"] * self.options.vote

    def reset(self, seed: int = 0) -> None:
        super().reset(seed)
        self._tour = Tour(self)

    def forget_all_but(self, views: Sequence[str]) -> None:
        """Start a new lock: no image, and no shortening of the context, carries over."""
        self.views = {name: self.views[name] for name in views}
        self._as_text.clear()
        self._left_out.clear()
        self._shots = None

    @property
    def abstains(self) -> bool:
        """Whether it gives no answer, and not its last one, when the views run out."""
        return self.options.when_exhausted == "abstain" or getattr(self.rule, "abstains", False)

    def next_view(self, info: Info) -> str:
        return self._next_view(self, info)

    def decide(self, info: Info) -> str:
        if info["task"] == "escape":
            return self._tour.act(info)
        question = sole_question(info)
        assessment = self.assess(info["locks"][0]["name"], question, list(self.views))
        if self.commits(assessment):
            return f"answer {assessment.reply}"
        if can_look(info):
            return f"inspect {self.next_view(info)}"
        self.record(reason="forced")
        assessment = self.last_resort(question, assessment)
        return "abstain" if self.abstains else f"answer {assessment.reply}"

    def assess(self, lock: str, question: Question, views: Sequence[str]) -> Assessment:
        """Ask every prompt variant about these views, and pool the replies."""
        prompts = self.answer_prompts(question)
        decoding = self.answer_decoding(question, self.options.samples)

        def ask_all(context: list[Part]) -> Assessment:
            replies = self.ask("answer", context, prompts, decoding)
            assessment = pool(lock, question, replies, len(prompts), self.model.info.logprobs)
            if not self.options.vote:
                return assessment
            votes = commit_votes(self, context, question.text)
            self.record(votes=votes)
            return add_votes(assessment, votes)

        if self.options.memory == "captions":
            assessment = self.with_views(ask_all, images=views[-1:], captions=views[:-1])
        else:
            assessment = self.with_views(ask_all, images=views)
        self.record(assessment=assessment)
        return assessment

    def last_resort(self, question: Question, assessment: Assessment) -> Assessment:
        """The assessment behind a forced answer, whose reply may have to be asked for again.

        The stop rule has had its last say, and candidate and scores stay as they are, so the
        guarantee is untouched. A recording always asks, so that its replay equals live play.
        """
        if (self.rule is not None and self.abstains) or assessment.candidate is not None:
            return assessment
        reply = self.final_reply(question, assessment.reply)
        self.record(assessment=(final := assessment.model_copy(update={"reply": reply})))
        return final

    def commits(self, assessment: Assessment) -> bool:
        for name, score in assessment.scores.items():
            if any(map(math.isnan, (score, *assessment.variant_scores.get(name, ())))):
                raise ModelError(f"the score {name!r} is NaN, which no stop rule can rank")
        if self.rule is None:
            return False
        verdict = self.rule.decide(assessment, self.seed)
        self.record(verdict=verdict, reason="committed" if verdict.commit else None)
        return verdict.commit
