"""A room's facts, arranged for checking claims.

Clues tie terms together: red with 5, red with the second place. Terms that are tied form a chain,
and any two terms of a chain make a true claim, whether a view shows it or it has to be inferred.
"""

import re
from collections.abc import Iterable, Sequence
from itertools import combinations
from typing import Literal, NamedTuple

from escape_eval.grading.cases import Case
from escape_eval.grading.facts.terms import Term, cell, place, sole_term
from levels.puzzles.mechanism import LABELS
from levels.question import Fact

# The smallest thing that a reply can state. Two kinds: a tie. One kind: the first comes earlier.
Atom = tuple[Term, Term]
_EARLIER = ("before", "lighter than")
_TIES = (
    "colour",
    "shape",
    "size",
    "level",
    "count",
    "hour",
    "digit",
    "year",
    "position",
    "value",
    "cell",
)


class Order(NamedTuple):
    """Terms that stand in a row."""

    terms: tuple[Term, ...]
    role: Literal["answer", "places", "row", "ranks", "text", "shown"]
    view: str | None = None
    atoms: tuple[Atom, ...] = ()
    """What each of the terms states, by standing where it does."""
    name: str = ""


def tie(first: Term, second: Term) -> Atom:
    return (first, second) if first < second else (second, first)


def symbols(code: str) -> tuple[Term, ...]:
    return tuple(Term("digit" if each.isdigit() else "letter", each) for each in code)


class CaseFacts:
    def __init__(self, case: Case) -> None:
        solution = case.solution
        steps = [step for path in solution.paths for step in path]
        self.evidence = {view for views in solution.evidence for view in views}
        self.evidence |= {step.view for step in steps if step.view}
        self.answer = solution.answer
        self.rules = [(f, step.text) for step in steps for f in step.facts if f.attribute == "rule"]
        self.shown: dict[Atom, set[str]] = {}
        self.orders: list[Order] = []
        self.uses: set[Atom] = set()
        self.atoms: dict[Fact, tuple[Atom, ...]] = {}
        self.others: list[tuple[str | None, Fact]] = []
        """Facts that are not made of puzzle terms, each with its view."""
        located: list[tuple[str | None, Fact]] = [
            (view, fact) for view, facts in case.facts.items() for fact in facts
        ]
        known = {fact for _, fact in located}
        located += [(s.view, fact) for s in steps for fact in s.facts if fact not in known]
        self.void = {view for view, fact in located if fact.value == "void"}
        for view, fact in dict.fromkeys(located):
            if not self._add(view, fact):
                self.others.append((view, fact))
        ties = [atom for atom, views in self.shown.items() if any(map(self.matters, views))]
        self.seen_kinds = {(a.kind, b.kind) for a, b in ties}
        self.answer_ties: list[Atom] = []
        if case.question.alphabet and case.question.task != "choice" and self.answer.isalnum():
            code = symbols(self.answer)
            self.answer_ties = [tie(place(n), term) for n, term in enumerate(code, 1)]
            self.orders.append(Order(code, "answer", None, tuple(self.answer_ties)))
        self.chains = _chains(a for a in ties + self.answer_ties if a[0].kind != a[1].kind)
        self.true = set(ties + self.answer_ties) | {
            tie(a, b) for chain in self.chains.values() for a, b in combinations(chain.values(), 2)
        }
        self.tied_kinds = {(a.kind, b.kind) for a, b in self.true}
        terms = {term for atom in (*self.true, *self.shown, *self.uses) for term in atom}
        self.terms = terms | {term for order in self.orders for term in order.terms}
        self.kinds = {term.kind for term in self.terms}
        self._add_implied_orders()

    def matters(self, view: str | None) -> bool:
        """Whether a view bears on the question. If the level does not say, they all do."""
        return not view or view in self.evidence or not (self.evidence or view in self.void)

    def as_kind(self, term: Term, kind: str) -> Term | None:
        return term if term.kind == kind else self.chains.get(term, {}).get(kind)

    def _add(self, view: str | None, fact: Fact) -> bool:
        subject, value = sole_term(fact.subject), sole_term(fact.value)
        atoms: list[Atom] = []
        if fact.attribute == "rule":
            return False
        if fact.attribute == "order":
            terms = [sole_term(part.strip()) for part in fact.value.split(",")]
            if None in terms or len({term.kind for term in terms if term}) > 1:
                return False
            atoms = self._add_order(view, fact, tuple(term for term in terms if term))
        elif fact.attribute in ("text", "code") and re.fullmatch(r"\d+", fact.value):
            atoms = [(Term("text", fact.value), Term("view", view or ""))]
            code = symbols(fact.value)
            self.orders.append(Order(code, "text", view, (atoms[0],) * len(code)))
        elif rule := re.fullmatch(r"(\w+)(?: \w+)? FIRST", fact.value):
            if not (rank := sole_term(rule[1])):
                return False
            atoms = [tie(rank, place(1))]
            ranks = [Term("rank", n) for n in ("1234" if rank.value == "1" else "4321")]
            self._add_order(view, Fact(subject="strip", attribute="order", value=""), tuple(ranks))
        elif fact.subject in ("code", "sequence"):
            return fact.attribute == "value" or fact.attribute.startswith("position ")
        elif subject and value and fact.attribute == "used on":
            self.uses.add((subject, value))
            self.atoms[fact] = ((subject, value),)
            return True
        elif subject and value and fact.attribute in _EARLIER and subject.kind == value.kind:
            atoms = [(subject, value)]
        elif subject and value and subject.kind != value.kind and _is_clue(fact, subject):
            if fact.attribute == "position" and value.kind == "digit":
                value = place(int(value.value))
            atoms = [tie(subject, value)]
        else:
            return False
        self._show(view, atoms)
        self.atoms[fact] = tuple(atoms)
        return True

    def _show(self, view: str | None, atoms: Iterable[Atom]) -> None:
        for atom in atoms:
            self.shown.setdefault(atom, set()).add(view or "")

    def _add_order(self, view: str | None, fact: Fact, terms: tuple[Term, ...]) -> list[Atom]:
        numbered = list(enumerate(terms, 1))
        if row := re.fullmatch(r"row (\d)", fact.subject):
            atoms = [tie(cell(int(row[1]), n), term) for n, term in numbered]
            self.orders.append(Order(terms, "row", view, tuple(atoms), row[1]))
        elif fact.subject in ("strip", "path"):
            atoms = [tie(place(n), term) for n, term in numbered]
            self.orders.append(Order(terms, "places", view, tuple(atoms)))
        else:
            atoms = [(Term("slot", f"{view} {n}"), Term("holds", t.value)) for n, t in numbered]
            self.orders.append(Order(terms, "shown", view, tuple(atoms), fact.subject))
        self._show(view, atoms)
        return atoms

    def _add_implied_orders(self) -> None:
        """A row can be told in any kind of its terms: the digits, or the colours that they have."""
        bases = [order for order in self.orders if order.role in ("answer", "shown", "places")]
        ranks = tuple(Term("rank", number) for number in "1234")
        if set(ranks) <= self.terms:
            bases += [Order(ranks, "ranks"), Order(ranks[::-1], "ranks")]
        if set(self.answer) == set(LABELS):
            bases.append(Order(symbols(LABELS), "shown"))
        for base in bases:
            anchors = base.terms
            if base.role == "answer":
                anchors = tuple(place(n + 1) for n in range(len(base.terms)))
            for kind in self.kinds - {"place"}:
                terms = tuple(t for each in base.terms if (t := self.as_kind(each, kind)))
                if len(terms) < len(base.terms) or (base.terms == terms and base.atoms):
                    continue
                if base.role != "places" and self.matters(base.view):
                    atoms = tuple(map(tie, anchors, terms))
                    told = base._replace(terms=terms, atoms=atoms, name="")
                    self.orders.append(
                        told._replace(role="places") if base.role == "answer" else told
                    )
        self._add_running_totals()

    def _add_running_totals(self) -> None:
        """With several rows of changes, the digits between them are true too."""
        shown = [o for o in self.orders if o.role == "shown" and o.name and self.matters(o.view)]
        changes = sorted((o for o in shown if o.terms[0].kind == "change"), key=lambda o: o.name)
        start = next((o.terms for o in shown if o.terms[0].kind == "digit"), ())
        totals = [int(term.value) for term in start]
        for change in changes[:-1]:
            totals = [t + int(a.value) for t, a in zip(totals, change.terms, strict=False)]
            self.orders.append(Order(tuple(Term("digit", str(t)) for t in totals), "shown"))


def _is_clue(fact: Fact, subject: Term) -> bool:
    """A user's "dog, colour, black" is made of terms, but a room may hold many black things."""
    if subject.kind == "thing":
        return fact.attribute == "scene"
    return subject.kind != "cell" and fact.attribute in _TIES


def _chains(ties: Iterable[Atom]) -> dict[Term, dict[str, Term]]:
    """For each term, its chain by kind. A chain with two terms of a kind implies nothing."""
    groups: dict[Term, set[Term]] = {}
    for first, second in ties:
        joined = groups.get(first, {first}) | groups.get(second, {second})
        groups.update(dict.fromkeys(joined, joined))
    chains = {term: {each.kind: each for each in group} for term, group in groups.items()}
    return {term: chain for term, chain in chains.items() if len(chain) == len(groups[term])}


def find_run(part: Sequence[Term], whole: Sequence[Term]) -> int | None:
    """Where `part` stands unbroken in `whole`."""
    starts = range(len(whole) - len(part) + 1)
    return next((n for n in starts if tuple(whole[n : n + len(part)]) == tuple(part)), None)
