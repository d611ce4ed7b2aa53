"""Claims about rows of terms ("blue, green, red"; "2536")."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from escape_eval.grading.facts.sentence import Claim, Sentence, cue
from escape_eval.grading.facts.terms import Term, TermAt
from escape_eval.grading.facts.ties import check_comparison, check_tie
from escape_eval.grading.facts.world import CaseFacts, Order, find_run, symbols
from escape_eval.grading.schema import StepError

_JOINS = re.compile(
    r"(?:[\s,→><\-\"'|]|\b(?:and|then|followed by|next|finally|lastly|after that|an?|the|to|comes"
    r"|digit|box|book|trophy|bottle|one|o'clock|goes|moves)\b)*",
    re.I,
)
_NEVER_TWICE = ("colour", "shape", "rank", "cell")
_IN_TURN = re.compile(r"→|<|\b(?:then|followed by)\b", re.I)
_ORDERED = cue(
    r"order\w*|strip|sequence|reads?|rows?|path|code|answer|password|left to right|gives?|giving"
    r"|get|so|yields?|becomes?|arrang\w+|sort\w*|rank\w*|changes|start\w*|runs?|goes"
)
_PLACES = cue(r"strip|order|sequence|path|chart")
_DISPLAY = cue(r"left|shelf|display\w*|printed|appear\w*|A to D|wrong|straight")
_ANSWER = re.compile(r"\b(?:code|answer|password|combination|result|solution)\b[^,;]{0,30}$", re.I)
_SPAN = re.compile(r"^ (?:\w+ )?to (?:the )?$")


def list_claims(
    sentence: Sentence, mentions: Sequence[TermAt], world: CaseFacts
) -> tuple[list[Claim], list[TermAt]]:
    """The claims that lists make, and the mentions that are in none."""
    runs = _runs(sentence, mentions)
    claims: list[Claim] = []
    free: list[TermAt] = []
    zipped: set[int] = set()
    for number, (first, second) in enumerate(pairwise(runs)):
        gap = sentence.gap(first[-1], second[0])
        joined = len(first) > 2 or all(
            " and " in sentence.gap(r[0], r[-1]) for r in (first, second)
        )
        if (
            joined
            and len(first) == len(second) > 1
            and not re.search(r"[;,]|\b(?:and|while|but)\b", gap)
        ):
            tied = [check_tie(sentence, a, b, world) for a, b in zip(first, second, strict=True)]
            claims += filter(None, tied)
            zipped |= {number, number + 1} if any(tied) else set()
    label = None
    for number, run in enumerate(runs):
        head = run[0].term
        if head.kind == "row":
            label = head.value
        elif len(run) > 2 or head.kind == "word" or _is_code(head, world):
            for part in _rows(run, world):
                claims += _check_list(sentence, part, world, label)
                label = None
        elif len(run) == 2 and (found := _check_two(sentence, run, runs, world)) is not None:
            claims += found
        elif number not in zipped:
            free += run
    claims += _single_texts(sentence, free, world)
    return claims + _scattered(sentence, free, world), free


def _runs(sentence: Sentence, mentions: Sequence[TermAt]) -> list[list[TermAt]]:
    runs: list[list[TermAt]] = []
    for mention in mentions:
        last = runs[-1][-1] if runs else None
        alike = last and last.term.kind == mention.term.kind and last.term.kind != "scene"
        if alike and mention.term.kind in _NEVER_TWICE:
            alike = all(each.term != mention.term for each in runs[-1])
        if last and alike and _JOINS.fullmatch(sentence.gap(last, mention)):
            runs[-1].append(mention)
        else:
            runs.append([mention])
    return runs


def _is_code(term: Term, world: CaseFacts) -> bool:
    """A number that stands for its digits, and is no year."""
    years = any("number" in kinds for kinds in world.tied_kinds)
    return term.kind == "number" and not years and term not in world.terms


def _rows(run: list[TermAt], world: CaseFacts) -> Iterator[list[TermAt]]:
    """One list for each code, or for each row of a grid that is told in one breath."""
    width = next((len(order.terms) for order in world.orders if order.role == "row"), 0)
    if run[0].term.kind == "word" or _is_code(run[0].term, world):
        for each in run:
            yield [each._replace(term=term) for term in symbols(each.term.value)]
    elif width and len(run) > width + 1 and len(run) % width == 0:
        yield from (run[start : start + width] for start in range(0, len(run), width))
    else:
        yield run


def _check_list(
    sentence: Sentence, run: list[TermAt], world: CaseFacts, row: str | None
) -> list[Claim]:
    terms, first = tuple(each.term for each in run), run[0]
    compact, before = first.start == run[-1].start, sentence.text[: first.start]
    orders = [order for order in world.orders if order.terms[0].kind == terms[0].kind]
    if compact:
        orders = [order for order in orders if len(order.terms) == len(terms)]
        strange = (
            first.term.kind == "letter" and sum(t in world.terms for t in terms) < len(terms) - 1
        )
        orders = [] if strange or _is_filler(run, world) else orders
    if not any(world.matters(order.view) for order in orders) or sentence.reported(first.start):
        return []
    ordered = (
        compact or _ORDERED.search(sentence.text) or _IN_TURN.search(sentence.gap(first, run[-1]))
    )
    orders = _meant(sentence, before, orders, world, row)
    negated = sentence.negated(first.start)
    if ">" in sentence.gap(first, run[-1]) and not _matches(terms, orders):
        terms = terms[::-1]
    found = _matches(terms, orders)
    seen = sentence.describes or all(order.view for order in (found or orders))
    # As many symbols as the answer has, and not said to be seen: that is a try at the answer.
    code = symbols(world.answer)
    attempt = len(terms) == len(code) and terms[0].kind == code[0].kind and not sentence.describes
    quoted = before.endswith('"')
    if not (found or ordered or attempt or quoted) and set(terms) <= world.terms:
        return [] if negated else [Claim(True, True)]
    if bool(found) == negated and first.soft:
        return []
    error: StepError = "visual perception" if seen else "logical reasoning"
    if seen and terms[0].kind in ("rank", "cell"):
        error = "visual reasoning"
    about = frozenset([(terms[0].kind, row, "list")])
    if negated or not found:
        return [Claim(bool(found) != negated, seen, about=about, error=error)]
    relevant = any(world.matters(order.view) for order in found)
    answers = terms == symbols(world.answer) and (compact or _ANSWER.search(before))
    states = [
        atom
        for order in found
        # Giving the answer is not the same as saying where it is written.
        if order.role != "answer"
        if (not answers or (order.view and sentence.is_read(first.start)))
        for atom in order.atoms[find_run(terms, order.terms) :][: len(terms)]
    ]
    spelt = terms if not compact and not _ANSWER.search(before) else ()
    texts = terms if any(o.role == "text" for o in found) and not sentence.describes else ()
    claims = [Claim(True, seen, (*states, terms), about, relevant, None, spelt or texts)]
    if len(terms) < len(found[0].terms) or sentence.scene:
        claims += filter(None, (check_comparison(sentence, p, world) for p in _shown(terms, world)))
    return claims


def _is_filler(run: list[TermAt], world: CaseFacts) -> bool:
    """A number on a notice, such as "room 12"."""
    code = "".join(each.term.value for each in run)
    in_order = any(o.terms == tuple(each.term for each in run) for o in world.orders)
    return not in_order and any(code in re.findall(r"\d+", f.value) for _, f in world.others)


def _shown(terms: Sequence[Term], world: CaseFacts) -> list[tuple[Term, Term]]:
    return [pair for pair in pairwise(terms) if pair in world.shown]


def _matches(terms: tuple[Term, ...], orders: list[Order]) -> list[Order]:
    return [order for order in orders if find_run(terms, order.terms) is not None]


def _meant(
    sentence: Sentence, before: str, orders: list[Order], world: CaseFacts, row: str | None
) -> list[Order]:
    """The rows that a list may be telling, going by the words around it."""
    there = [order for order in orders if sentence.scene and order.view == sentence.scene]
    if not re.search(r"void|decoy", sentence.text, re.I):
        orders = [order for order in orders if world.matters(order.view) or order in there]
    answers = [order for order in orders if order.role == "answer"]
    if row and (rows := [order for order in orders if order.role == "row" and order.name == row]):
        return rows
    if sentence.bound_scene(len(before)) and any(order.view for order in orders):
        return there or [
            o
            for o in orders
            if not o.view and o.role != "answer" and sentence.scene in world.evidence
        ]
    if _ANSWER.search(before) and answers:
        return answers + [order for order in orders if order.terms == answers[0].terms]
    if _PLACES.search(before) and not _DISPLAY.search(sentence.text):
        return [
            o for o in orders if o.role in ("answer", "places", "ranks") or o in there
        ] or orders
    return orders


def _check_two(
    sentence: Sentence, run: list[TermAt], runs: list[list[TermAt]], world: CaseFacts
) -> list[Claim] | None:
    """ "Smallest to largest", or "red, then blue". None if the two are merely named."""
    first, second = run
    gap = sentence.gap(first, second)
    if first.term.kind == "place":
        return [] if _SPAN.match(gap) else None
    if first.term.kind == "rank" and _SPAN.match(gap):
        soft = any(len(other) > 2 for other in runs)
        claim = check_tie(sentence, first, TermAt(Term("place", "1"), 0, 0, soft), world)
        return [claim] if claim else []
    if _IN_TURN.search(gap) and (first.term.kind,) * 2 in world.seen_kinds:
        claim = check_comparison(sentence, (first.term, second.term), world)
        return [claim] if claim else []
    return None


def _single_texts(sentence: Sentence, free: Sequence[TermAt], world: CaseFacts) -> list[Claim]:
    """A piece of a note may bear a single digit."""
    singles = [order for order in world.orders if order.role == "text" and len(order.terms) == 1]
    torn = any(world.matters(order.view) for order in singles)
    digits = [each for each in free if each.term.kind == "digit" and torn]
    if not re.search(r"piece|scrap|fragment|scene|above|under|below|over", sentence.text, re.I):
        return []
    return [claim for each in digits for claim in _check_list(sentence, [each], world, None)]


def _scattered(sentence: Sentence, free: Sequence[TermAt], world: CaseFacts) -> list[Claim]:
    """An order that is told with other terms between: "in order: red (5), blue (2), ..."."""
    told = [
        order
        for order in world.orders
        if order.role in ("places", "shown") and order.view and world.matters(order.view)
        if tuple(m.term for m in free if m.term.kind == order.terms[0].kind) == order.terms
        if order.role == "shown" or _PLACES.search(sentence.text) or sentence.scene == order.view
    ]
    return [Claim(True, True, order.atoms) for order in told if len(order.terms) > 2]
