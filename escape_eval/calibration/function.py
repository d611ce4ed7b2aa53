"""Calibrate a plain function, for a stop rule in the user's own `env.step` loop."""

import math
import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from pydantic import ValidationError

from agents.backends import Backend, Decoding, ImagePart, ModelInfo, Part, Reply
from agents.conformal_agent import ConformalAgent
from agents.trace import Assessment, Verdict
from escape_env.answers import read_answer
from escape_env.env import Info
from escape_eval.batch.resources import Resources
from escape_eval.calibration import recording
from escape_eval.calibration.replays import Replay
from escape_eval.calibration.rules import CalibratedRule, make_rule
from escape_eval.calibration.schema import OWN, Calibration
from escape_eval.store.config import CalibrationSettings, RunConfig, absolute
from levels.errors import UserError, explain
from levels.picture import DEFAULT_SIZE
from levels.question import Question

Function = Callable[[list[NDArray[np.uint8]], str], tuple[str, float]]


def calibrate(
    fn: Function,
    suite: str | None = None,
    rooms: int | None = None,
    *,
    out: str | os.PathLike[str],
    levels: str | os.PathLike[str] | None = None,
    alpha: float = 0.1,
    rule: str = "episode",
    delta: float = 0.1,
    image_size: int = DEFAULT_SIZE,
    workers: int = 1,
) -> "CalibratedFunction":
    """Make a stop rule for `fn(images, question) -> (reply, confidence)`.

    In each calibration room `fn` is called on the main scene, and again after each look, in the
    order of `info["unseen"]`. It gets every `obs["image"]` so far, and `info["question"]`. The
    confidence is any number that is higher where it is surer.

    Rooms come from a `suite` ("starter" by default) or from a path to `levels`. They are saved in
    `out`: the same call resumes, and another `alpha` or `rule` on the same rooms costs nothing.

    Minus infinity never commits, and NaN is an error. With `levels`, play the result's
    `test_levels`. `out` is an ordinary recording, for `escape audit` and `escape report`.
    """
    if not callable(fn):
        raise UserError(f"fn must be a function of (images, question), not {type(fn).__name__}")
    model = _FunctionModel(fn)
    try:
        settings = CalibrationSettings(rooms=rooms, alpha=alpha, rule=rule, delta=delta)
        own = {"suite": suite, "path": absolute(os.fspath(levels))} if levels else None
        config = RunConfig.model_validate(
            {
                "agent": f"{__name__}:FunctionAgent",
                "label": model.info.name,
                "model": model.info.name,
                "source": own or {"suite": suite or "starter"},
                "image_size": image_size,
                "calibration": settings,
            }
        )
        with Resources(workers=workers, backends={model.info.name: model}) as resources:
            recorded = recording.calibrate(config, out, resources, progress=True)
    except ValidationError as error:
        raise UserError(explain(error)) from None
    except _Raised as raised:
        for note in getattr(raised, "__notes__", []):
            raised.error.add_note(note)
        raise raised.error from raised.error.__cause__
    made = make_rule(recorded, recording.rule_spec(settings))
    assert isinstance(made, CalibratedRule)
    free = (
        list(config.held_out(config.open_levels()).apart_from(recorded.set_aside))
        if levels
        else None
    )
    return CalibratedFunction(recorded, made, Path(out), free)


@dataclass(frozen=True, repr=False)
class CalibratedFunction:
    """The promise holds in a loop that calls the function as `calibrate` did, in other rooms."""

    calibration: Calibration
    rule: CalibratedRule
    folder: Path
    test_levels: list[int] | None
    """Of your own levels, the indices that were not set aside. A suite has its test split."""

    def should_commit(self, confidence: float, *, task: str = "", seed: int | None = None) -> bool:
        """Whether to answer now. `per-task` needs `info["task"]`, and `smoothed` a new `seed` for
        each episode."""
        return self._verdict(confidence, task, seed).commit

    def p_value(self, confidence: float, *, task: str = "", seed: int | None = None) -> float:
        """About the share of rooms in which a wrong answer was given at this confidence or more."""
        if (p := self._verdict(confidence, task, seed).p_value) is None:
            raise UserError(f"the rule {self.rule.spec.kind} has no p-values; use should_commit")
        return p

    def rows(self) -> list[dict[str, Any]]:
        """One for each calibration room. `worst` is its W, and the rest is of its last step."""
        scored = Replay(self.calibration).scored
        return [
            {
                "level": room.level,
                "task": room.task,
                "looks": len(room.steps) - 1,
                "answer": room.steps[-1].candidate,
                "confidence": room.steps[-1].scores[OWN],
                "correct": room.steps[-1].correct,
                "worst": scores.worst,
            }
            for room, scores in zip(self.calibration.rooms, scored, strict=True)
        ]

    def __repr__(self) -> str:
        setup, rule, rows = self.calibration.setup, self.rule, self.rows()
        right = sum(row["correct"] for row in rows)
        lines = [
            f"{setup.model.name}, calibrated on {len(rows)} rooms of {setup.levels} "
            f"at {setup.image_size} px, in {self.folder}",
            f"Having seen everything, it was right in {right} of them.",
            f"The {rule.spec.kind} rule {rule.in_words()}.",
            f"Not guaranteed: {rule.caveat}." if rule.caveat else f"Guaranteed: {rule.claim()}.",
        ]
        if self.test_levels is not None:
            lines.append(f"Play only the {len(self.test_levels)} levels in .test_levels.")
        return "\n".join(lines)

    def _verdict(self, confidence: float, task: str, seed: int | None) -> Verdict:
        given = {"task": task or None, "seed": seed}
        if lacking := [name for name in self.rule.reads if given[name] is None]:
            raise UserError(f"the rule {self.rule.spec.kind} also needs `{lacking[0]}=`")
        return self.rule.decide(_assessment("", task, "", "", _number(confidence)), seed or 0)


def _number(confidence: Any) -> float:
    try:
        number = float(confidence)
    except (TypeError, ValueError):
        number = math.nan
    if math.isnan(number):
        raise UserError(f"a confidence must be a number, or -inf for none, not {confidence!r:.60}")
    return number


def _assessment(lock: str, task: str, reply: str, answer: str, confidence: float) -> Assessment:
    return Assessment(
        lock=lock,
        task=task,
        candidate=answer,
        reply=reply,
        readings=(answer,),
        scores={OWN: confidence},
        variant_scores={OWN: (confidence,)},
    )


class _Raised(UserError):
    """Carries the function's own error out of the run, which would log it and go on."""

    def __init__(self, error: Exception) -> None:
        self.error = error


class _Rated(Reply):
    confidence: float


class _FunctionModel(Backend):
    def __init__(self, fn: Function) -> None:
        self.__wrapped__ = fn

    @property
    def info(self) -> ModelInfo:
        name = getattr(self.__wrapped__, "__name__", type(self.__wrapped__).__name__)
        return ModelInfo(name=f"function:{name}")

    def generate(
        self, context: Sequence[Part], prompts: Sequence[str], decoding: Decoding
    ) -> list[Reply]:
        images = [part.pixels for part in context if isinstance(part, ImagePart)]
        try:
            result = self.__wrapped__(images, prompts[0])
        except Exception as error:
            raise _Raised(error) from error
        if not isinstance(result, tuple | list) or len(result) != 2:
            raise UserError(f"fn must return (reply, confidence), not {result!r:.60}")
        return [_Rated(text=str(result[0]), confidence=_number(result[1]))]


class FunctionAgent(ConformalAgent):
    """Does what the user's loop will do, and nothing that it cannot."""

    plays_rooms = False

    def identity(self) -> dict[str, Any]:
        return {}

    def answer_prompts(self, question: Question) -> list[str]:
        return [question.text]

    def reset(self, seed: int = 0) -> None:
        super().reset(seed)
        self._answered = False

    def decide(self, info: Info) -> str:
        # A lock may allow more attempts, but the same pictures would only be asked about again.
        action = "abstain" if self._answered else super().decide(info)
        self._answered = action.startswith("answer")
        return action

    def assess(self, lock: str, question: Question, views: Sequence[str]) -> Assessment:
        images = [self.views[view] for view in views]
        (reply,) = self.ask("answer", images, self.answer_prompts(question), Decoding())
        assert isinstance(reply, _Rated)
        # `should_commit` never sees the reply, so one that cannot be read is a wrong answer too.
        answer = reading.value if (reading := read_answer(reply.text, question)) else ""
        assessment = _assessment(lock, question.task, reply.text, answer, reply.confidence)
        self.record(assessment=assessment)
        return assessment
