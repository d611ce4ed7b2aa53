"""`conformal-chat`: `chat`, whose answers reach the room only if a calibrated rule allows it.

The guarantee needs the model to be told the same whatever the rule is, up to its first commit.

After each answer the model is asked, aside, for its confidence. One that is missing or malformed
never commits. Holding an answer back costs no step.
"""

from typing import Any

from pydantic import Field

from agents.backends.base import Backend, ImagePart, Reply
from agents.chat.agent import ChatAgent, ChatOptions, Move
from agents.pooling import log_odds, read_fitting
from agents.reading import sole_question, usable_text
from agents.rules import Rule, checked, gives_up
from agents.stated import STATED, read_share, split_stated, untied
from agents.trace import Assessment, Held
from escape_env.actions import Action, Refused, parse_action
from escape_env.env import Info, Observation
from levels.errors import UserError


class ConformalChatOptions(ChatOptions):
    holds: int = Field(default=3, ge=0, le=100)


class ConformalChatAgent(ChatAgent):
    """With no `rule` it holds back as many answers as it may, and so records a calibration."""

    Options = ConformalChatOptions
    plays_rooms = False
    calibrates_on = "assessments"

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

    def identity(self) -> dict[str, Any]:
        prompts = self.prompts.select(["chat_", "hold_", "shape_"])
        # Unlike that of `conformal`, this asking again shapes the path, so a calibration has it.
        asks = {"asks_again": self.options.reask, "holds": self.options.holds}
        return super().identity() | asks | {"prompts": prompts}

    def measured_scores(self) -> list[str]:
        return [STATED]

    def reset(self, seed: int = 0) -> None:
        super().reset(seed)
        self._assessments: list[Assessment] = []

    def act(self, obs: Observation, info: Info) -> str:
        if info["task"] == "escape":
            raise UserError("conformal-chat answers single questions, not whole rooms")
        if self._last is None:
            self._first = ImagePart(obs["image"].copy())
        return super().act(obs, info)

    def _next_move(self, info: Info) -> Move:
        while True:
            move = super()._next_move(info)
            action, last_step = _read(move), info["steps_left"] == 1
            if action.verb in ("answer", "enter"):
                if settled := self._judge(move, action.thing, info, last_step):
                    return move._replace(action=settled)
                continue
            if action.verb == "abstain" or last_step:
                # The episode ends with no answer, and a replay must end so too.
                self.record(assessment=self._assess(None, "", info))
                if gives_up(self.rule, self._assessments):
                    self.record(reason="gave up")
            return move

    def _judge(self, move: Move, text: str, info: Info, last_step: bool) -> str | None:
        """The action to play, or None if the answer is held back."""
        assessment, rule = self._assess(move, text, info), self.rule
        verdict = None if rule is None else rule.decide(assessment, self.seed)
        if verdict and verdict.commit:
            reason, action = "committed", f"answer {text}"
        elif gives_up(rule, self._assessments):
            reason, action = "gave up", "abstain"
        elif last_step or len(self._assessments) > self.options.holds:
            reason, action = "forced", f"answer {text}"
            action = "abstain" if getattr(rule, "abstains", False) else action
        else:
            held = Held(
                assessment=assessment, verdict=verdict, calls=len(self._trace.get("calls", ()))
            )
            p = "" if not verdict or verdict.p_value is None else f" at p = {verdict.p_value:.3g}"
            self.record(held=[held], notes=[f"held back{p}: {assessment.candidate or 'unparsed'}"])
            self._history.add(move.response(self.prompts.fill("hold_back")))
            return None
        self.record(assessment=assessment, verdict=verdict, reason=reason)
        return action

    def _assess(self, move: Move | None, text: str, info: Info) -> Assessment:
        question = sole_question(info)
        reading = read_fitting(Reply(text=text), question) if move else None
        score = log_odds(self._confidence(move) if move and reading else 0.0)
        candidate = reading.value if reading else None
        assessment = Assessment(
            lock=info["locks"][0]["name"],
            task=question.task,
            candidate=candidate,
            reply=text,
            readings=(candidate,),
            scores={STATED: score},
            variant_scores={STATED: (score,)},
        )
        self._assessments.append(untied(assessment, self.seed, self._first))
        return self._assessments[-1]

    def _confidence(self, move: Move) -> float:
        """Asked aside, so that the conversation goes on as if it had not been."""
        waiting = (queued.response(self.prompts.fill("hold_wait")) for queued in self._moves)
        reply = self._consult(
            "confidence", [move.response(self.prompts.fill("hold_ask")), *waiting]
        )
        if not (share := split_stated(reply)[1] or read_share(usable_text(reply))):
            self.record(notes=["no confidence above 0 could be read, so the answer cannot commit"])
        return share


def _read(move: Move) -> Action:
    try:
        return parse_action(move.action)
    except Refused:
        return Action("")
