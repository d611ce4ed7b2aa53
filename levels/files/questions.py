"""Turning the question fields of a file into a question and its solution."""

import json
import re
from collections.abc import Callable, Sequence, Sized
from typing import get_args

from levels.files.forms import MAX_NAMES, QuestionForm, WrittenStep
from levels.question import (
    DIGITS,
    KEYED_TASKS,
    LETTERS,
    KeyStep,
    Question,
    Sighting,
    Solution,
    Task,
)

KEYS_NEEDED = 3
_TRUTH = {
    **dict.fromkeys(("true", "t", "yes", "y", "1"), "true"),
    **dict.fromkeys(("false", "f", "no", "n", "0"), "false"),
}


def build_question(form: QuestionForm, view: Callable[[str], str]) -> tuple[Question, Solution]:
    """`view` gives the proper name of a view that the file refers to."""
    task = form.task or ("choice" if form.options else None)
    if task is None:
        raise ValueError(f"task: missing; choose {', '.join(get_args(Task))}")
    if not form.question:
        raise ValueError("question: missing or empty")
    _check_truth(form, task)
    text, answers = form.question, [a for a in (form.answer, *form.other_answers) if a]
    options = _options(form) if task == "choice" else {}
    if task == "choice":
        labels = {answer: _label_of(answer, options) for answer in dict.fromkeys(answers)}
        answers = [labels[answer] for answer in answers]
        lines = [f"{label}. {words}" for label, words in options.items() if words]
        text = "\n".join([text, *(line for line in lines if line not in text)])
    elif task == "true_false":
        answers = [_truth_of(answer) for answer in answers]
    alphabet, length = _shape(form, task, answers)
    question = Question(
        task=task, text=text, options=tuple(options), alphabet=alphabet, length=length
    )
    return question, Solution(
        answer=answers[0] if answers else "",
        other_answers=tuple(answers[1:]),
        keys=form.keys,
        other_keys=form.other_keys,
        foils=form.foils,
        evidence=tuple(tuple(map(view, views)) for views in form.evidence),
        paths=tuple(tuple(_step(step, view) for step in path) for path in form.steps),
        captions=form.captions,
        shortcuts=form.shortcuts,
        sightings=tuple(Sighting(**dict(one) | {"view": view(one.view)}) for one in form.sightings),
    )


def _check_truth(form: QuestionForm, task: Task) -> None:
    names = sum(len(each) for keys in (form.keys, form.foils, *form.other_keys) for each in keys)
    if names > MAX_NAMES:
        raise ValueError(f"keys and foils: {names:,} names is over the limit of {MAX_NAMES:,}")
    if task not in KEYED_TASKS:
        if not form.answer:
            raise ValueError(f"answer: missing or empty, and a {task} question needs one")
        if form.keys:
            raise ValueError(f"keys: a {task} question takes an answer, not keys")
        return
    for field, keys in (("keys", form.keys), *(("other_keys", keys) for keys in form.other_keys)):
        if len(keys) < KEYS_NEEDED:
            raise ValueError(
                f"{field}: a {task} question needs {KEYS_NEEDED} items, not {len(keys)}, "
                'as in [["scene3"], ["computer", "pc"], ["usb"]]'
            )


def _options(form: QuestionForm) -> dict[str, str]:
    """A list such as C, D, A, B may be labels, or texts such as notes. The answer tells which."""
    options = labelled(form.options)
    answer = form.answer.upper().removeprefix("OPTION").strip(" ().")
    if isinstance(form.options, dict) or answer not in (texts := lettered(form.options)):
        return options
    if answer not in map(str.upper, options):
        return texts
    listed = all(re.search(rf"(?m)^\(?{label}[.):] ", form.question) for label in options)
    if any(options.values()) or listed or texts[answer].upper() == answer:
        return options
    raise ValueError(
        f"answer: {form.answer!r} could be option {answer}, which is {texts[answer]!r}, or the "
        f"option that reads {form.answer!r}; write the options as an object, {json.dumps(texts)}, "
        "or, if a table's answers count from A, add --columns answer_from_a=answer"
    )


def lettered(texts: Sequence[str]) -> dict[str, str]:
    """Texts by their letters from A, without a letter that they already start with."""
    _check_count(texts)
    return {
        label: re.sub(rf"\A\(?{label}[.):] +", "", words)
        for label, words in zip(LETTERS, texts, strict=False)
    }


def _check_count(options: Sized) -> None:
    if not 2 <= len(options) <= len(LETTERS):
        raise ValueError(f"options: expected 2 to {len(LETTERS)} of them, not {len(options)}")


def labelled(written: tuple[str, ...] | dict[str, str]) -> dict[str, str]:
    """The text of each option by its label. A list holds either labels or texts."""
    _check_count(written)
    if isinstance(written, dict):
        pairs = list(written.items())
    elif all(len(each) == 1 and each.isalpha() for each in written) or written == tuple(
        str(n + 1) for n in range(len(written))
    ):
        pairs = [(label, "") for label in written]
    else:
        pairs = list(lettered(written).items())
    if len({label.casefold() for label, _ in pairs}) < len(pairs):
        raise ValueError("options: two of them have the same label")
    return {label: " ".join(words.split()) for label, words in pairs}


def _label_of(answer: str, options: dict[str, str]) -> str:
    wanted = " ".join(answer.casefold().split())
    meant = [
        label
        for label, words in options.items()
        if wanted in (words.casefold(), f"{label}. {words}".casefold())
        or wanted.removeprefix("option").strip(" ().") == label.casefold()
    ]
    if answer in meant:
        return answer
    if len(meant) != 1:
        cause = "could be more than one" if meant else "is not one"
        raise ValueError(f"answer: {answer!r} {cause} of the options {', '.join(options)}")
    return meant[0]


def _truth_of(answer: str) -> str:
    if answer.casefold() not in _TRUTH:
        raise ValueError(f"answer: expected true or false, not {answer!r}")
    return _TRUTH[answer.casefold()]


def _shape(form: QuestionForm, task: Task, answers: list[str]) -> tuple[str, int | None]:
    """What a keypad would show: digits or letters, and how many. Never which ones."""
    alphabet, length = "", None
    parts = [re.findall(r"[^\W_]+", answer.upper()) for answer in answers]
    simple = all(len(each) == 1 or {len(part) for part in each} == {1} for each in parts)
    if task not in ("choice", "true_false") and answers and simple:
        codes = ["".join(each) for each in parts]
        used = set("".join(codes))
        alphabet = next((a for a in (DIGITS, LETTERS, DIGITS + LETTERS) if used <= set(a)), "")
        length = len(codes[0]) if len(set(map(len, codes))) == 1 else None
        if form.alphabet and not used <= set(form.alphabet.upper()):
            raise ValueError(f"alphabet: {form.alphabet!r} lacks a symbol of the answer")
        if form.length not in (None, length):
            raise ValueError(f"length: the answer does not have {form.length} symbols")
    if form.alphabet is not None:
        alphabet = "".join(sorted(set(form.alphabet)))
    return alphabet, form.length if "length" in form.model_fields_set else length


def _step(step: WrittenStep, view: Callable[[str], str]) -> KeyStep:
    return KeyStep(
        kind="see" if step.see else "conclude",
        text=step.see or step.conclude or "",
        view=view(step.view) if step.view else None,
        facts=step.facts,
    )
