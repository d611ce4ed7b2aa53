"""What a judge is given: a reply cut into steps, and the truth about its room.

MME-CoT lets its judge cut a reply. Here code does, so that all judges and labels refer to the same
steps. A reply of over 2,000 steps is a failed judgment.
"""

import hashlib
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from agents.trace import REASK
from escape_env.answers.thinking import MARK
from escape_env.evidence import clues_in
from escape_env.pointing import Look
from escape_eval.log import Episode, Step
from levels.question import Fact, Question, Solution

Facts = Mapping[str, tuple[Fact, ...]]

_BOUNDARY = re.compile(r"\n|(?<=[.!?])[\"'”’)*]{0,3}[ \t]++(?=\S)|(?<=[。！？])")
# A list's number or a heading belongs with the sentence that follows it on the line.
_LEAD_IN = re.compile(r"\W{0,6}(?:step ?)?\d{1,3}\W{1,4}|.{0,200}\b(?:e\.g|i\.e|vs|col)\.", re.I)
# A move that is written out claims nothing, and its coordinates are no reading.
_MOVE = re.compile(
    r"^[^\w\n]{0,6}(?:action[^\w\n]{1,6})?(?:inspect[ (\"']{1,3}\w+|(?:zoom|click)[\d .,()\[\]]++)"
    r"[^\w\n]{0,6}$",
    re.I | re.M,
)


@dataclass(frozen=True)
class Case:
    question: Question
    solution: Solution
    facts: Facts
    """What each view displays."""
    reply: str
    thinking: str = ""
    lock: str = ""

    @cached_property
    def text(self) -> str:
        """All of the reasoning, thinking included."""
        return MARK.sub("\n", f"{self.thinking}\n{self.reply}").strip()

    @cached_property
    def spans(self) -> list[tuple[int, int]]:
        """Where each step stands in `text`. A step is a sentence or a line."""
        spans, start, text = [], 0, self.text + "\n"
        for boundary in _BOUNDARY.finditer(text):
            end = boundary.end()
            within_line = boundary[0] != "\n" and end - start < 210
            if within_line and _LEAD_IN.fullmatch(text[start:end].rstrip()):
                continue
            if any(char.isalnum() for char in text[start:end]):
                spans.append((start, min(end, len(self.text))))
            start = end
        return spans

    @cached_property
    def steps(self) -> tuple[str, ...]:
        return tuple(self.text[start:end].strip() for start, end in self.spans)

    @cached_property
    def digest(self) -> str:
        content = self.text + self.solution.model_dump_json(include={"paths"})
        return hashlib.sha256(content.encode(errors="replace")).hexdigest()[:16]


def is_perception(episode: Episode) -> bool:
    return episode.tags.get("skill", "").casefold() == "perception"


def cases_of(episode: Episode) -> Iterator[Case]:
    """The last reply at each lock that got one."""
    last = {step.attempt.lock: step for step in episode.steps if step.attempt}
    for lock in episode.locks:
        step = last.get(lock.name)
        if step and step.attempt and lock.question and lock.solution:
            reply = step.attempt.reply
            thinking = _thinking(episode, step, reply)
            solution, facts = _with_zooms(lock.solution, episode.facts, step.attempt.looks)
            yield Case(lock.question, solution, facts, reply, thinking, lock.name)


def _with_zooms(solution: Solution, facts: Facts, looks: Sequence[Look]) -> tuple[Solution, Facts]:
    """A view on which a zoom read a place's clue shows what that place does, and is evidence."""
    close_ups = {view for needed in solution.evidence for view in needed}
    homes = {each.clue: each.view for each in solution.sightings if each.view in close_ups}
    gained: dict[str, tuple[Fact, ...]] = {}
    for look in (look for look in looks if look.view not in close_ups):
        for clue in sorted(clues_in(solution, look) & homes.keys()):
            known = gained.get(look.view) or facts.get(look.view, ())
            gained[look.view] = tuple(dict.fromkeys((*known, *facts.get(homes[clue], ()))))
    if not gained:
        return solution, facts
    evidence = (*solution.evidence, tuple(gained))
    return solution.model_copy(update={"evidence": evidence}), {**facts, **gained}


def _thinking(episode: Episode, last: Step, submitted: str) -> str:
    """A back end keeps a model's thinking apart from the text that the agent submits."""
    found = ""
    if any(call.images is not None for call in episode.calls):
        # In a conversation the reasons are spread over all that the model said before.
        steps = episode.steps[: episode.steps.index(last) + 1]
        said = (reply for step in steps for call in step.trace.calls for reply in call.replies)
        texts = (text for reply in said for text in (reply.thinking, reply.text) if text)
        return _MOVE.sub("", "\n".join(texts))
    for step in episode.steps:
        replies = [r for call in step.trace.calls if call.purpose == "answer" for r in call.replies]
        same = (r.thinking for r in replies if r.text.strip().startswith(submitted.strip()))
        found = next(same, found)
        if step is last:
            asked_again = any(call.purpose == REASK for call in step.trace.calls)
            if (
                asked_again
                and replies
                and not replies[0].text.strip().startswith(submitted.strip())
            ):
                # The bare answer to the second request was submitted. The first has the reasons.
                return f"{replies[0].thinking}\n{replies[0].text}"
            break
    return found
