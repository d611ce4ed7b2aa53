"""Claims that tie terms together ("the 5 is red") or rank them ("red is before blue")."""

import re
from collections.abc import Iterator, Sequence
from itertools import combinations, pairwise

from escape_eval.grading.facts.sentence import CLAUSE_END, Claim, Sentence, cue
from escape_eval.grading.facts.terms import Term, TermAt
from escape_eval.grading.facts.world import Atom, CaseFacts, symbols, tie
from escape_eval.grading.schema import StepError

_EARLIER = r"before|precedes?|ahead of|(?:earlier|lighter|older) than|weighs less than"
_LATER = r"after|follows|behind|(?:later|heavier|newer|younger) than|outweighs|weighs more than"
_SMALLER, _LARGER = "(?:smaller|emptier|less full) than", "(?:larger|bigger|fuller) than"
_COMPARES = re.compile(rf"\b(?:({_EARLIER})|({_LATER})|({_SMALLER})|({_LARGER}))\b|(<)", re.I)
_HARD_END = re.compile(r";|\b(?:but|while|whereas|then)\b", re.I)
_REPLACES = cue("not|but|rather than|instead of|it is|it's|actually|really")
_USES = cue(
    r"us\w+|fits?|opens?|unlocks?|works?|goes|go|belongs?|pair\w*|plug\w*|insert\w*|match\w*|feeds?"
    r"|powers?|lights?|needs?|meant"
)
_VOID = cue("void\\w*|decoy|ignore\\w*|stamped")
_SPATIAL = {"rank", "cell"}


def tie_claims(sentence: Sentence, free: Sequence[TermAt], world: CaseFacts) -> Iterator[Claim]:
    """`free` are the mentions that belong to no list."""
    kinds = {kind for pair in world.tied_kinds for kind in pair}
    for group in _groups(sentence, [each for each in free if each.term.kind in kinds]):
        if sentence.reported(group[-1].start) and sentence.reported(group[0].start):
            continue
        latest = max(group, key=lambda each: each.start)
        negated = sentence.negated(latest.start)
        pairs = list(combinations(group, 2))
        # "The first digit is not the red 5" denies one tie, and it is not clear which.
        for first, second in pairs if not negated or len(pairs) == 1 else ():
            if claim := check_tie(sentence, first, second, world, negated):
                yield claim
        if len(group) == 1 and (claim := _check_absence(sentence, latest, world)):
            yield claim


def _groups(sentence: Sentence, free: Sequence[TermAt]) -> list[list[TermAt]]:
    """Terms that are said of one thing: a clause, up to where a kind of term comes again."""
    clauses: list[list[TermAt]] = []
    for mention in free:
        gap = sentence.gap(clauses[-1][-1], mention) if clauses else ";"
        if CLAUSE_END.search(gap) or _COMPARES.search(gap) or _clash(clauses[-1], [mention]):
            clauses.append([])
        clauses[-1].append(mention)
    groups: list[list[TermAt]] = []
    for clause in clauses:
        last = groups[-1] if groups else []
        gap = sentence.gap(last[-1], clause[0]) if last else ";"
        apart = _HARD_END.search(gap) or _COMPARES.search(gap)
        if len(clause) == 1 and len(last) > 1 and _clash(last, clause) and _REPLACES.search(gap):
            groups.append([each for each in last if not _clash([each], clause)] + clause)
        elif not apart and not _clash(last, clause) and 1 in (len(last), len(clause)):
            last += clause
        else:
            groups.append(clause)
    return groups


def _clash(group: Sequence[TermAt], others: Sequence[TermAt]) -> bool:
    return any(a.term.kind == b.term.kind for a in group for b in others)


def check_tie(
    sentence: Sentence, first: TermAt, second: TermAt, world: CaseFacts, negated: bool = False
) -> Claim | None:
    atom = tie(first.term, second.term)
    kinds = (atom[0].kind, atom[1].kind)
    if kinds not in world.tied_kinds or kinds[0] == kinds[1]:
        return None
    views, seen = world.shown.get(atom, set()), kinds in world.seen_kinds
    bound = None if "scene" in kinds else sentence.bound_scene(first.start)
    true, relevant = atom in world.true, True
    if not true and views and (sentence.scene in views or "scene" in kinds or _is_void(sentence)):
        true, relevant = True, False
    elif true and bound and views and bound not in views and not _also_shows(sentence, world, atom):
        true = False
    elif not true and (slot := _slot(sentence, atom, world)):
        return Claim(not negated, True, slot if not negated else (), frozenset(atom))
    # "Use the key on scene3" does not say where the key is.
    directs = "scene" in kinds and _USES.search(sentence.gap(first, second))
    if (first.soft or second.soft or directs) and true == negated:
        return None
    error: StepError = "visual reasoning" if _SPATIAL & set(kinds) else "visual perception"
    states = (atom,) if true and not negated and relevant else ()
    worked_out = tuple(term for term in atom if states and term in symbols(world.answer))
    return Claim(
        true != negated,
        seen,
        states,
        frozenset(atom),
        relevant,
        error if seen else "logical reasoning",
        worked_out,
    )


def _is_void(sentence: Sentence) -> bool:
    return bool(_VOID.search(sentence.text))


def _also_shows(sentence: Sentence, world: CaseFacts, atom: Atom) -> bool:
    """ "scene4 has red (5) first" adds to what scene4 shows, and misplaces nothing."""
    kinds = {atom[0].kind, atom[1].kind}
    there = [shown for shown, views in world.shown.items() if sentence.scene in views]
    same_sort = any({a.kind, b.kind} == kinds for a, b in there)
    named = {each.term for each in sentence.mentions}
    return not same_sort and (any(named >= set(s) for s in there) or "order" in sentence.text)


def _slot(sentence: Sentence, atom: Atom, world: CaseFacts) -> tuple[Atom, ...]:
    """ "The first digit" may be the first that a view displays, and not the first of the code."""
    places = [term for term in atom if term.kind == "place"]
    changes = "change" in world.kinds
    if not places or not (sentence.describes or changes) or re.search(r"\bcode\b", sentence.text):
        return ()
    index = int(places[0].value) - 1
    for order in world.orders:
        shown = order.role in ("shown", "text") and sentence.scene in (
            None,
            order.view or sentence.scene,
        )
        if shown and 0 <= index < len(order.atoms) and order.terms[index] in atom:
            return (order.atoms[index],)
    return ()


def _check_absence(sentence: Sentence, mention: TermAt, world: CaseFacts) -> Claim | None:
    """ "There is no pink digit"."""
    before = sentence.text[: mention.start][-12:].lower()
    if mention.term.kind in ("place", "scene") or not before.endswith(" no "):
        return None
    views = {view for atom, views in world.shown.items() if mention.term in atom for view in views}
    present = sentence.scene in views if sentence.scene else bool(views)
    return Claim(not present, True, about=frozenset([mention.term]), error="visual perception")


def comparison_claims(sentence: Sentence, world: CaseFacts) -> Iterator[Claim]:
    ranked = [each for each in sentence.mentions if each.term.kind not in ("scene", "place")]
    for first, second in pairwise(ranked):
        found = _COMPARES.search(sentence.gap(first, second))
        if found and not CLAUSE_END.search(sentence.gap(first, second)[found.end() :]):
            if sentence.reported(first.start) or first.term.kind == second.term.kind == "digit":
                continue
            scale = "rank" if found[3] or found[4] else "place"
            terms = (second.term, first.term) if found[2] or found[4] else (first.term, second.term)
            claim = check_comparison(sentence, terms, world, scale, sentence.negated(second.start))
            if claim and (claim.true or not first.soft):
                yield claim


def check_comparison(
    sentence: Sentence, terms: Atom, world: CaseFacts, scale: str = "place", negated: bool = False
) -> Claim | None:
    """Whether the first term comes before the second."""
    views = world.shown.get(terms, set())
    if (
        views
        and not any(map(world.matters, views))
        and (sentence.scene in views or _is_void(sentence))
    ):
        return Claim(not negated, True, relevant=False, error="visual reasoning")
    early, late = (world.as_kind(term, scale) for term in terms)
    if not (early and late) or early == late:
        return None
    holds = early < late
    told = [(world.as_kind(terms[0], kind), world.as_kind(terms[1], kind)) for kind in world.kinds]
    states = tuple(atom for atom in told if atom in world.shown) if holds and not negated else ()
    seen = scale == "rank" or any(a in world.shown or a[::-1] in world.shown for a in told)
    error: StepError = "visual reasoning" if seen else "logical reasoning"
    return Claim(holds != negated, seen, states, frozenset(terms), error=error)


def use_claims(sentence: Sentence, world: CaseFacts) -> Iterator[Claim]:
    """ "The key opens the padlock"."""
    things = [each for each in sentence.mentions if each.term.kind == "thing"]
    for first, second in pairwise(things if world.uses else ()):
        pair: tuple[Term, Term] = (first.term, second.term)
        fitting = tuple(use for use in world.uses if set(use) == set(pair))
        gap = sentence.gap(first, second)
        listed = re.search(r";|^\W*(?:and|or)?\W*(?:an?|the)?\W*$|\band\b.*\bscene", gap)
        concerned = any(term in use for term in pair for use in world.uses)
        applied = fitting or (concerned and _USES.search(gap))
        if listed or first.term == second.term or not applied:
            continue
        negated = sentence.negated(second.start)
        true = bool(fitting) != negated
        if true or not first.soft:
            states = () if negated else fitting
            yield Claim(true, False, states, frozenset(pair), error="logical reasoning")
