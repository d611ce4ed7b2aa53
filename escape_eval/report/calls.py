"""A step's model calls as the data that the replay shows: each prompt beside its reply."""

import math
from collections.abc import Sequence
from typing import Any

from agents.trace import Assessment, Call, Trace
from escape_eval.report.words import clipped

Json = dict[str, Any]

_ROLES = {"<system>": "system", "<user>": "room", "<tool>": "tool result"}


def confidence_of(assessment: Assessment) -> tuple[str, float]:
    """The best measure that the model gave, from 0 to 1."""
    name = next((n for n in ("stated", "probability", "agreement") if n in assessment.scores), "")
    return name, _from_log_odds(assessment.scores.get(name, -math.inf))


def _from_log_odds(score: float) -> float:
    return (1 + math.tanh(score / 2)) / 2


def calls_of(trace: Trace) -> list[Json]:
    """The pooled replies are those of the last call for an answer, and of its screen."""
    asked = [call for call in trace.calls if call.purpose == "answer"]
    if (
        trace.assessment
        and len(asked) == 2
        and len(asked[1].replies) < len(trace.assessment.readings)
    ):
        both = {n: getattr(asked[0], n) + getattr(asked[1], n) for n in ("prompts", "replies")}
        whole = asked[1].model_copy(update=both)
        calls = (whole if c is asked[1] else c for c in trace.calls if c is not asked[0])
        return calls_of(trace.model_copy(update={"calls": tuple(calls)}))
    pooled = asked[-1] if asked else None
    return [
        {
            "purpose": call.purpose,
            "model": call.model,
            "context": clipped("\n".join(call.context)),
            "replies": _replies(call, trace.assessment if call is pooled else None) + _scores(call),
        }
        for call in trace.calls
        if call.images is None
    ]


def turns_of(trace: Trace) -> list[Json]:
    """What this step added to the conversation, if the agent has one."""
    turns: list[Json] = []
    for call in (call for call in trace.calls if call.images is not None):
        for part in call.context:
            if part in _ROLES or not turns:
                turns.append({"role": _ROLES.get(part, "room"), "text": ""})
            if part not in _ROLES:
                turns[-1]["text"] = clipped(f"{turns[-1]['text']}\n{part}".strip())
        turns += [
            {
                "role": "model",
                "text": clipped(reply.text.strip()),
                "thinking": clipped(reply.thinking),
                "calls": [clipped(f"{one.name}({one.arguments})") for one in reply.tool_calls],
                "finish": reply.finish,
            }
            for reply in call.replies
        ]
    return turns


def _replies(call: Call, assessment: Assessment | None) -> list[Json]:
    samples = max(1, len(call.replies) // max(1, len(call.prompts)))
    backing: Sequence[float] = ()
    if assessment and len(assessment.readings) == len(call.replies):
        backing = assessment.variant_scores.get(confidence_of(assessment)[0], ())
    else:
        assessment = None
    shown = []
    for place, reply in enumerate(call.replies):
        variant = place // samples
        entry: Json = {
            "prompt": clipped("".join(call.prompts[variant : variant + 1])),
            "text": clipped(reply.text.strip()),
            "thinking": clipped(reply.thinking),
            "finish": reply.finish,
        }
        if assessment:
            entry["reading"] = assessment.readings[place]
        if variant < len(backing):
            entry["support"] = round(_from_log_odds(backing[variant]), 4)
        shown.append(entry)
    return shown


def _scores(call: Call) -> list[Json]:
    """A scoring call has no reply, so its continuations' probabilities stand for one."""
    return [
        {
            "prompt": clipped(prompt),
            "text": "   ".join(
                f"P({text.strip()}) = {math.exp(min(logprob, 0)):.3g}"
                for text, logprob in zip(call.continuations, row, strict=False)
            ),
        }
        for prompt, row in zip(call.prompts, call.logprobs, strict=False)
    ]
