"""A judge that asks a model. It sends no images, so a text-only model will do.

A reply takes three calls, and one more for each further 35 steps. A verdict that fails validation
is asked for once more. For a caption to be found, its quoted text and long numbers must be in the
reply. The reply is sent as JSON strings between fences that it cannot contain, so that it cannot
pose as the prompt; a weak model can still be persuaded.
"""

import hashlib
import json
import re
import tomllib
from collections.abc import Callable, Sequence
from functools import cache
from importlib import resources
from string import Template
from typing import TypeVar

from pydantic import JsonValue

from agents.backends import Backend, Decoding, ModelError
from escape_eval.grading.cases import Case
from escape_eval.grading.forms import F, KeyStepForm, ReflectionForm, StepForm, read_forms
from escape_eval.grading.judge import Judge
from escape_eval.grading.schema import Judgment, Reflection, StepVerdict
from levels.question import KeyStep

T = TypeVar("T")

STEPS_A_REQUEST = 35
MAX_REFLECTIONS = 30
_TOKENS_AN_ENTRY = {KeyStepForm: 24, StepForm: 56, ReflectionForm: 32}


@cache
def _prompts() -> dict[str, str]:
    return tomllib.loads((resources.files(__package__) / "prompts.toml").read_text("utf-8"))


def _fill(name: str, **values: object) -> str:
    return Template(_prompts()[name]).substitute(values)


def _as_data(value: object) -> str:
    """JSON in which nothing can pass for a chat template's markers."""
    text = json.dumps(value, ensure_ascii=False).replace("<", r"\u003c")
    return re.sub(r"\[(?=/?[A-Z_]{3,}\])", r"\\u005b", text)


class ModelJudge(Judge):
    """The back end's cache makes a repeated judgment free."""

    def __init__(self, model: Backend, *, temperature: float = 0.0, seed: int = 0) -> None:
        self._model, self._temperature, self._seed = model, temperature, seed
        self.name = model.info.name

    def settings(self) -> dict[str, JsonValue]:
        prompts = hashlib.sha256(json.dumps(_prompts()).encode()).hexdigest()[:12]
        return {"model": self._model.info.model_dump(mode="json"), "prompts": prompts}

    def sampled(self, seed: int) -> "ModelJudge":
        return ModelJudge(self._model, temperature=1.0, seed=seed)

    def judge(self, case: Case) -> Judgment:
        if not case.steps:
            missed = tuple((False,) * len(path) for path in case.solution.paths)
            return Judgment(key_steps=missed, steps=(), reflections=())
        brief, failures = _brief(case), []

        def attempt(name: str, part: Callable[[Case, str], T]) -> T | None:
            try:
                return part(case, brief)
            except ModelError as error:
                failures.append(f"{name}: {error}")
                return None

        return Judgment(
            key_steps=attempt("key steps", self._key_steps),
            steps=attempt("steps", self._steps),
            reflections=attempt("reflections", self._reflections),
            failures=tuple(failures),
        )

    def _key_steps(self, case: Case, brief: str) -> tuple[tuple[bool, ...], ...]:
        paths = case.solution.paths
        steps = [step for path in paths for step in path]
        if not steps:
            return tuple(() for _ in paths)
        items = "\n".join(f"{n}. {_as_data(step.text)}" for n, step in enumerate(steps, 1))
        prompt = _fill("key_steps", count=len(steps), items=items)
        forms = self._ask(brief, prompt, KeyStepForm, range(1, len(steps) + 1))
        found = (form.found for form in forms)
        return tuple(tuple(next(found) and _is_quoted(s, case) for s in path) for path in paths)

    def _steps(self, case: Case, brief: str) -> tuple[StepVerdict, ...]:
        numbers, forms = range(1, len(case.steps) + 1), []
        for start in range(0, len(numbers), STEPS_A_REQUEST):
            batch = numbers[start : start + STEPS_A_REQUEST]
            forms += self._ask(
                brief, _fill("steps", first=batch[0], last=batch[-1]), StepForm, batch
            )
        return tuple(
            StepVerdict(kind="background")
            if form.kind == "background"
            else StepVerdict(
                kind=form.kind,
                correct=form.correct,
                relevant=form.relevant,
                error=None if form.correct else form.error,
            )
            for form in forms
        )

    def _reflections(self, case: Case, brief: str) -> tuple[Reflection, ...]:
        numbers = range(1, len(case.steps) + 1)
        forms = self._ask(brief, _fill("reflections"), ReflectionForm, numbers)
        return tuple(
            Reflection(step=f.number - 1, valid=f.valid, error=None if f.valid else f.error)
            for f in forms
        )

    def _ask(self, brief: str, prompt: str, form: type[F], numbers: Sequence[int]) -> list[F]:
        every = form is not ReflectionForm
        entries = len(numbers) if every else min(len(numbers), MAX_REFLECTIONS)
        tokens, problem = 32 + _TOKENS_AN_ENTRY[form] * entries, ""
        for _ in range(2):
            # The retry is another request, so the cache does not hand back the bad reply.
            ending = _fill("retry", problem=problem) if problem else ""
            decoding = Decoding(max_tokens=tokens, temperature=self._temperature, seed=self._seed)
            (reply,) = self._model.generate([brief], [prompt + ending], decoding)
            try:
                return read_forms(reply.text, form, numbers, every=every)
            except ValueError as error:
                problem = {"length": "it was cut off", "refusal": "it was a refusal"}.get(
                    reply.finish, str(error)
                )
                tokens *= 2 if reply.finish == "length" else 1
        raise ModelError(f"no usable verdict in two tries ({problem})")


def _brief(case: Case) -> str:
    solution = case.solution
    reference = {
        "question": case.question.text,
        "answer": solution.model_reply(),
        "other answers": solution.other_answers,
        "solutions": [[step.text for step in path] for path in solution.paths],
        "captions": solution.captions,
        "views": {
            view: [f"{fact.subject}, {fact.attribute}: {fact.value}" for fact in facts]
            for view, facts in case.facts.items()
        },
    }
    reply = "\n".join(_as_data({"step": n, "text": text}) for n, text in enumerate(case.steps, 1))
    # A hash of the reply cannot be in the reply, so the reply cannot close its own fence.
    fence = f"REPLY-{hashlib.sha256(reply.encode(errors='replace')).hexdigest()[:12]}"
    known = {name: value for name, value in reference.items() if value}
    return _fill("brief", reference=_as_data(known), reply=reply, fence=fence)


def _is_quoted(step: KeyStep, case: Case) -> bool:
    """Whether the reply has the codes and quoted text of a caption, whatever the model says."""
    if step.kind != "see":
        return True
    exact = [a or b for a, b in re.findall(r'["“]([^"”]{1,200})["”]|\b(\d{3,})\b', step.text)]
    said = _symbols(case.text)
    return all(_symbols(text) in said for text in exact)


def _symbols(text: str) -> str:
    return "".join(filter(str.isalnum, text.casefold()))
