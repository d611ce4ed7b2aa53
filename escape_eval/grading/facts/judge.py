"""From the claims in each step to verdicts on steps, key steps and reflections."""

import re
from collections.abc import Hashable, Sequence
from dataclasses import replace
from itertools import groupby

from pydantic import JsonValue

from escape_env.answers import read_answer
from escape_env.scoring import score_reply
from escape_eval.grading.cases import Case
from escape_eval.grading.facts.lists import list_claims
from escape_eval.grading.facts.reflections import reflections
from escape_eval.grading.facts.rules import rule_claims
from escape_eval.grading.facts.sentence import NEGATION, Claim, Sentence, cue, prepare_all
from escape_eval.grading.facts.statements import Statements
from escape_eval.grading.facts.sums import sum_claims
from escape_eval.grading.facts.ties import comparison_claims, tie_claims, use_claims
from escape_eval.grading.facts.world import CaseFacts, find_run, symbols
from escape_eval.grading.judge import Judge
from escape_eval.grading.schema import Judgment, StepVerdict
from levels.question import KEYED_TASKS, Fact, KeyStep

# Raise it with any change to the verdicts, so that old and new grades are told apart.
REVISION = 3

_PLANS = re.compile(
    r"^\W*(?:(?:step \d+|\d+|first|next|now|then|so|ok(?:ay)?)\W+)*(?:let me|let's|let us|"
    r"to (?:find|solve|determine|answer|get)|"
    r"(?:I|we)(?: need| will| must| should| have to| want|'ll)|"
    r"the (?:question|task|puzzle|goal) (?:asks|is|wants)|here is|here's)\b|^[^.]{0,60}:\W*$",
    re.I,
)
_CONCLUDES = cue(r"answer|ans|so|therefore|thus|hence|final\w*|statement is|correct option")
_MARKED = re.compile(r"<ans>|^\W*(?:final )?answer\b", re.I)
_CLUE = cue(r"clues?|relevant|useful|needed")
_DISMISSES = cue(r"irrelevant|unrelated|distract\w+|useless|ignore\w*|decorat\w+|decoy|nothing")


class FactJudge(Judge):
    name = "facts"

    def settings(self) -> dict[str, JsonValue]:
        return {"revision": REVISION}

    def misreads(self, case: Case) -> bool:
        """It is tried on the room's own solution, up to the answer, which scoring marks."""
        texts = ("\n".join(step.text for step in path) for path in case.solution.paths)
        judged = (self.judge(replace(case, reply=text, thinking="")) for text in texts)
        return any(step.correct is False for each in judged for step in (each.steps or ())[:-1])

    def judge(self, case: Case) -> Judgment:
        world = CaseFacts(case)
        statements = Statements(world)
        sentences = list(prepare_all(case.steps, world))
        claims = [_claims(sentence, world, statements) for sentence in sentences]
        right = bool(score_reply(case.reply, case.question, case.solution).strict)
        final = _final_step(case)
        # A code in a longer sentence may be a reading, and has been checked as one.
        bare = final is not None and len(case.steps[final].split()) <= 2
        if final is not None and (bare or not claims[final] or case.question.task != "password"):
            answer = frozenset(["answer"])
            claims[final].append(Claim(right, False, about=answer, error="logical reasoning"))
        told = {each for made in claims for claim in made if claim.true for each in claim.states}
        if symbols(world.answer) in told if case.question.task in KEYED_TASKS else right:
            told.add("answer")
        if _works_out(claims, world) or (world.answer_ties and told >= set(world.answer_ties)):
            told.add("places")
        if right:
            told |= world.uses
        steps = tuple(_verdict(*each, world) for each in zip(sentences, claims, strict=True))
        unread = any(step.kind is None for step in steps)
        return Judgment(
            key_steps=tuple(_found(path, told, world, unread) for path in case.solution.paths),
            steps=steps,
            reflections=reflections(case.steps, claims, final),
        )


def _claims(sentence: Sentence, world: CaseFacts, statements: Statements) -> list[Claim]:
    if sentence.supposed:
        return []
    sums, free = sum_claims(sentence)
    lists, free = list_claims(sentence, free, world)
    claims = [
        *sums,
        *lists,
        *tie_claims(sentence, free, world),
        *comparison_claims(sentence, world),
        *use_claims(sentence, world),
        *statements.claims(sentence),
        *rule_claims(sentence, world),
    ]
    return claims or _clue_claims(sentence, world)


def _clue_claims(sentence: Sentence, world: CaseFacts) -> list[Claim]:
    """ "scene4 holds no clue"."""
    dismissed = bool(_DISMISSES.search(sentence.text))
    if not (sentence.scene and world.evidence and (dismissed or _CLUE.search(sentence.text))):
        return []
    holds = sentence.scene in world.evidence
    denied = dismissed or bool(NEGATION.search(sentence.text))
    relevant = holds or sentence.scene in world.void
    if _PLANS.match(sentence.text) or (sentence.scene == "scene1" and not denied):
        return []
    return [Claim(holds != denied, True, relevant=relevant, error="visual reasoning")]


def _final_step(case: Case) -> int | None:
    """The step that gives the answer."""
    if case.question.task in KEYED_TASKS:
        marked = [number for number, step in enumerate(case.steps) if _MARKED.search(step)]
        return marked[-1] if marked else None
    if not (reading := read_answer(case.text, case.question)):
        return None
    for number, (start, end) in enumerate(case.spans):
        if start <= reading.spans[0][0] < end:
            step = case.steps[number]
            return number if _CONCLUDES.search(step) or len(step.split()) <= 6 else None
    return None


def _works_out(claims: Sequence[Sequence[Claim]], world: CaseFacts) -> bool:
    """Whether the reply arrives at the answer's symbols one by one, in their order."""
    code = symbols(world.answer)
    given = [t for made in claims for claim in made if claim.true for t in claim.yields]
    sums = iter(t for m in claims for c in m if c.error == "calculation" for t in c.yields)
    steady = [term for term, _ in groupby(given)]
    return bool(code) and (find_run(code, steady) is not None or all(t in sums for t in code))


def _found(
    path: Sequence[KeyStep], told: set[Hashable], world: CaseFacts, unread: bool
) -> tuple[bool | None, ...]:
    """`unread` says that the reply has steps in which no claim could be read.

    A fact outside the puzzle terms is found by its own words only, so such a step may well state
    it. The whole path is then given up: keeping the steps that were found would inflate recall.
    """
    found = tuple(_is_found(step, told, world) for step in path)
    worded = {fact for _, fact in world.others if fact.value != world.answer}
    missed = (step for step, hit in zip(path, found, strict=True) if hit is False)
    if unread and any(worded.intersection(step.facts) for step in missed):
        return (None,) * len(path)
    return found


def _is_found(step: KeyStep, told: set[Hashable], world: CaseFacts) -> bool | None:
    needed = [fact for fact in step.facts if not _is_incidental(fact, step)]
    if not needed:
        return None
    return all(_is_told(fact, step, told, world) for fact in needed)


def _is_incidental(fact: Fact, step: KeyStep) -> bool:
    """Detail that a view displays and that a solution can do without."""
    layout = (fact.subject, fact.attribute) == ("digits", "order") or fact.attribute == "words"
    worth = fact.subject.startswith("numeral ") and fact.attribute == "value"
    return len(step.facts) > 1 and (layout or worth)


def _is_told(fact: Fact, step: KeyStep, told: set[Hashable], world: CaseFacts) -> bool:
    if step.kind == "conclude" and len(step.facts) == 1 and fact.value == world.answer:
        return "answer" in told
    if fact.subject in ("code", "sequence") and fact.attribute.startswith("position "):
        return "places" in told
    return told.issuperset(world.atoms.get(fact, (fact,)))


def _verdict(sentence: Sentence, claims: Sequence[Claim], world: CaseFacts) -> StepVerdict:
    if not claims:
        if sentence.supposed or _PLANS.search(sentence.text):
            return StepVerdict(kind="background")
        if not (sentence.scene and sentence.describes and world.evidence):
            return StepVerdict()
        # Which view it describes is known, although what it says of it is not.
        matters = world.matters(sentence.scene)
        return StepVerdict(kind=None if matters else "description", relevant=matters)
    wrong = sorted((claim for claim in claims if not claim.true), key=lambda claim: not claim.seen)
    return StepVerdict(
        kind="description" if all(claim.seen for claim in claims) else "inference",
        correct=not wrong,
        relevant=any(claim.relevant for claim in claims),
        error=wrong[0].error if wrong else None,
    )
