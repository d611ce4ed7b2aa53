"""The marks that models put around their thinking. No other module spells them."""

import re
from typing import NamedTuple

Span = tuple[int, int]

_TAG = r"(?:(?:\w{1,12}[:_])?think|thinking|thought|reasoning|scratchpad)"
# Harmony (gpt-oss) heads each message with its channel. Only the final one is said aloud.
_HEADER = r"(?:<\|end\|>\s{0,2})?(?:<\|start\|>assistant\s{0,2})?<\|channel\|>\s?"
_BODY = r"[^\n]{0,80}?<\|message\|>"
# A server that drops special tokens leaves a channel's name glued to the text: "analysisThe".
_GLUED = r"(?=[A-Z0-9])"
_PAIRS = (
    (rf"<{_TAG}>", rf"</{_TAG}>"),
    ("◁think▷", "◁/think▷"),  # Kimi
    (r"\[THINK\]", r"\[/THINK\]"),  # Mistral
    (r"<\|channel>thought", r"<channel\|>"),  # Gemma
    ("<unused94>(?:thought)?", "<unused95>"),  # MedGemma
    (r"<\|START_THINKING\|>", r"<\|END_THINKING\|>"),  # Command
    (r"<\|begin_of_thought\|>", r"<\|end_of_thought\|>"),  # OpenThinker
    (rf"{_HEADER}(?:analysis|commentary)(?:{_BODY})?", rf"{_HEADER}final(?:{_BODY})?"),
    (
        rf"(?-i:\Aanalysis{_GLUED}|assistant(?:analysis|commentary))",
        rf"(?-i:\Afinal{_GLUED}|assistantfinal)",
    ),
)
_OPENING, _CLOSING = ("|".join(marks) for marks in zip(*_PAIRS, strict=True))
MARK = re.compile(rf"{_OPENING}|(?P<closing>{_CLOSING})", re.I)


class Parts(NamedTuple):
    """Spans of a reply, in order. The marks themselves are in neither list."""

    said: list[Span]
    thought: list[Span]


def divide(text: str) -> Parts:
    """Tell what a reply says from what it only thinks.

    A block that is never closed runs to the end, as when a token limit cuts it. A closing mark
    with no opening one (a chat template wrote that) ends a block that began at the mark before
    it, or at the start. But a spare one at the very end does not take the answer with it.
    """
    parts = Parts([], [])
    position, inside, end = 0, False, len(text.rstrip())
    for mark in MARK.finditer(text):
        closing = mark["closing"] is not None
        spare = position > 0 and mark.end() >= end
        hidden = inside or (closing and not spare)
        (parts.thought if hidden else parts.said).append((position, mark.start()))
        position, inside = mark.end(), not closing
    (parts.thought if inside else parts.said).append((position, len(text)))
    return parts
