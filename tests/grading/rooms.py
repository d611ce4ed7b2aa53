"""Level 0 of the train split, for a mechanism, and replies to it."""

from functools import cache

from escape_eval.grading import Case, FactJudge
from levels.suite import load_suite

_CLUES = {"plain_code": 1, "size_order": 1, "roman_numerals": 1, "trophy_order": 3}


@cache
def level(name):
    if name == "decoy":
        name = "cpvqa,mechanism=colour_order,clues=2,decoys=1"
    elif name == "props":
        name = "cvqa,task=prop_collection"
    elif name not in ("starter", "sentences"):
        name = f"cpvqa,mechanism={name},clues={_CLUES.get(name, 2)}"
    return load_suite(name, "train")[0]


def case(room, reply):
    room = level(room) if isinstance(room, str) else room
    facts = {view.name: view.facts for view in room.views if view.facts}
    return Case(room.exit.question, room.exit.solution, facts, reply)


def judged(room, reply):
    return FactJudge().judge(case(room, reply))
