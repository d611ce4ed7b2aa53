"""`conformal`: answer after each look, and commit once a calibrated rule allows it."""

import math
from collections.abc import Sequence
from functools import partial
from typing import Annotated, Any, Literal, Self

from pydantic import Field, model_validator

from agents.backends.base import Backend, Decoding, ImagePart, ModelError, Part, Reply
from agents.explore import ORDERS
from agents.model_agent import ModelAgent
from agents.options import MAX_REPLIES, ModelOptions
from agents.pooling import add_votes, log_odds, pool
from agents.reading import can_look, sole_question
from agents.room_tour import Tour
from agents.rules import Rule, checked, gives_up
from agents.scouting import Keeper, Search
from agents.stated import STATED, STATED_AGREEMENT, STATED_TOKENS, add_stated, split_stated, untied
from agents.trace import Assessment
from agents.votes import commit_votes
from escape_env.env import Info, Observation
from escape_env.observe import is_zoomed
from escape_env.pointing import MAX_DEPTH, spelled
from levels.frozen import optional
from levels.question import Question


class ConformalOptions(ModelOptions):
    order: str = "listed"
    memory: Literal["images", "captions"] = "images"
    samples: int = Field(default=1, ge=1, le=MAX_REPLIES)
    vote: bool = False
    when_exhausted: Literal["answer", "abstain"] = "answer"
    variants: Annotated[int, Field(ge=1)] | None = optional(None)
    stated: bool = optional(False)
    screen: Annotated[float, Field(ge=0, lt=1)] | None = optional(None)
    glance: Annotated[float, Field(ge=0, le=1)] | None = optional(None)
    zooms: Annotated[int, Field(ge=0, le=MAX_DEPTH)] = optional(0)
    keep: Annotated[int, Field(ge=1)] | None = optional(None)

    @model_validator(mode="after")
    def _samples_differ(self) -> Self:
        if self.samples > 1 and not self.temperature:
            raise ValueError("several samples need a temperature above 0")
        if self.samples * self.paths > MAX_REPLIES:
            raise ValueError(f"samples times paths must be at most {MAX_REPLIES}")
        return self


class ConformalAgent(ModelAgent):
    """With no `rule` it never commits, and so records every step for a calibration.

    To fit a rule on arrays of your own, pass `rule=ScoreRule(conformal.StopRule.fit(...),
    "probability")`.
    """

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
        self.rule = checked(rule)
        self._next_view = ORDERS.get(self.options.order)

    def identity(self) -> dict[str, Any]:
        # What it does once the views have run out changes nothing that a calibration records.
        shaping = {
            name: value for name, value in super().identity().items() if name != "when_exhausted"
        }
        options = self.options
        used = {
            "stated": options.stated,
            "glance": options.glance is not None or options.zooms,
            "too_small": options.zooms,
            "useful": options.keep,
        }
        shaping["prompts"] |= self.prompts.select(name for name in used if used[name])
        return shaping | {"order": options.order}

    def measured_scores(self) -> list[str] | None:
        # A subclass with an `assess` of its own may measure anything.
        if type(self).assess is not ConformalAgent.assess:
            return None
        measured = ["probability", "floored", "margin"] * self.model.info.logprobs
        measured += ["agreement"] + ["vote"] * self.options.vote
        return measured + [STATED, STATED_AGREEMENT] * self.options.stated

    def reset(self, seed: int = 0) -> None:
        super().reset(seed)
        self._tour = Tour(self)
        self._search = Search(self, self.options.glance, self.options.zooms)
        self._keeper = Keeper(self, self.options.keep)
        self._assessments: list[Assessment] = []
        self._first: ImagePart | None = None

    def see(self, obs: Observation, info: Info) -> None:
        super().see(obs, info)
        if self.options.stated and self._first is None:
            self._first = self.views[self.view_name(info)]

    def forget_all_but(self, views: Sequence[str]) -> None:
        """Start a new lock: no image, and no shortening of the context, carries over."""
        self.views = {name: self.views[name] for name in views}
        self._as_text.clear()
        self._left_out.clear()
        self._shots = None
        self._keeper = Keeper(self, self.options.keep)

    @property
    def abstains(self) -> bool:
        """Whether it gives no answer, and not its last one, when the views run out."""
        return self.options.when_exhausted == "abstain" or getattr(self.rule, "abstains", False)

    def next_view(self, info: Info) -> str:
        return self._next_view(self, info)

    def view_name(self, info: Info) -> str:
        zoomed = f" at {spelled(info['window'])}" if is_zoomed(info) else ""
        return f"{info['view']}{zoomed}"

    def decide(self, info: Info) -> str:
        if info["task"] == "escape":
            return self._tour.act(info)
        question, lock, search = sole_question(info), info["locks"][0]["name"], self._search
        search.see(info)
        if info["view"] in search.overviews and can_look(info):
            self.record(assessment=(assessment := self._unasked(lock, question)))
        else:
            near = [view for view in self.views if view not in search.overviews]
            assessment = self.assess(lock, question, near or list(self.views))
        self._assessments.append(assessment)
        if self.commits(assessment):
            return f"answer {assessment.reply}"
        if self.gives_up(self._assessments):
            return "abstain"
        if zoom := search.zoom(info, self.views[self.view_name(info)]):
            return zoom
        if can_look(info):
            choices = tuple(search.choices(info))
            return f"inspect {self.next_view(info | {'unseen': choices})}"
        self.record(reason="forced")
        assessment = self.last_resort(question, assessment)
        return "abstain" if self.abstains else f"answer {assessment.reply}"

    def answer_prompts(self, question: Question) -> list[str]:
        prompts = super().answer_prompts(question)[: self.options.variants]
        if self.options.stated:
            return [f"{prompt}\n{self.prompts.fill('stated')}" for prompt in prompts]
        return prompts

    def answer_decoding(self, question: Question, samples: int = 1) -> Decoding:
        decoding = super().answer_decoding(question, samples)
        more = STATED_TOKENS if self.options.stated and not self.options.max_tokens else 0
        return decoding.model_copy(update={"max_tokens": decoding.max_tokens + more})

    def assess(self, lock: str, question: Question, views: Sequence[str]) -> Assessment:
        """Ask every prompt variant about these views, and pool the replies."""
        ask_all = partial(self._ask_variants, lock, question)
        views = self._keeper.kept(views, question.text)
        if self.options.memory == "captions":
            assessment = self.with_views(ask_all, images=views[-1:], captions=views[:-1])
        else:
            assessment = self.with_views(ask_all, images=views)
        self._keeper.credit(views[-1], assessment.scores[self._measure])
        if self._first:
            assessment = untied(assessment, self.seed, self._first)
        self.record(assessment=assessment)
        return assessment

    def _ask_variants(self, lock: str, question: Question, context: list[Part]) -> Assessment:
        prompts, screen = self.answer_prompts(question), self.options.screen
        decoding = self.answer_decoding(question, self.options.samples)
        replies = self.ask("answer", context, prompts[:1] if screen else prompts, decoding)
        if screen and not self._passes(first := self._pool(lock, question, replies)):
            blank = self._unasked(lock, question)
            return first.model_copy(update=blank.model_dump(include={"scores", "variant_scores"}))
        if screen and prompts[1:]:
            replies += self.ask("answer", context, prompts[1:], decoding)
        assessment = self._pool(lock, question, replies)
        if not self.options.vote:
            return assessment
        votes = commit_votes(self, context, question.text)
        self.record(votes=votes)
        return add_votes(assessment, votes)

    def _pool(self, lock: str, question: Question, replies: Sequence[Reply]) -> Assessment:
        variants, logprobs = len(replies) // self.options.samples, self.model.info.logprobs
        if not self.options.stated:
            return pool(lock, question, replies, variants, logprobs)
        answers, shares = zip(*map(split_stated, replies), strict=True)
        return add_stated(pool(lock, question, answers, variants, logprobs), shares, variants)

    @property
    def _measure(self) -> str:
        """The score that the screen reads."""
        if self.options.stated:
            return STATED_AGREEMENT
        return "probability" if self.model.info.logprobs else "agreement"

    def _passes(self, first: Assessment) -> bool:
        score = first.scores[self._measure]
        # An answer whose log-probabilities are missing goes on, so that a calibration shows them.
        unmeasured = self._measure == "probability" and score == -math.inf
        return first.candidate is not None and (
            unmeasured or score >= log_odds(self.options.screen)
        )

    def _unasked(self, lock: str, question: Question) -> Assessment:
        """Every score is minus infinity, in the shape that it has at other steps."""
        silence = [Reply(text="")] * len(self.answer_prompts(question)) * self.options.samples
        blank = self._pool(lock, question, silence)
        votes = [0.0] * len(self.prompts.variants("vote", question=""))
        return add_votes(blank, votes) if self.options.vote else blank

    def gives_up(self, assessments: Sequence[Assessment]) -> bool:
        """`assessments` are all those of this lock so far."""
        if quits := gives_up(self.rule, assessments):
            self.record(reason="gave up")
        return quits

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
