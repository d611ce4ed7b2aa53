import random
from collections import deque
from dataclasses import replace

import pytest

from escape_env import engine, planner
from escape_env.actions import Refused, parse_action
from escape_env.planner import dead_end, plan, shortest_steps
from levels.question import Fact
from levels.schema import Item, Level, Lock
from tests.fakes import code_lock
from tests.rooms.fakes import room, study, view


def test_the_plan_of_a_small_room():
    assert len(plan(study()).actions) == shortest_steps(study()) == 9
    assert "take hat" not in plan(study()).actions


def tangle(seed):
    """Few views that serve many locks, so that some must be visited again."""
    rng, names, locks, items = random.Random(seed), ["a", "b", "c", "door"], [], []
    scenes = ["scene1", "scene2", "scene3", "scene4"]
    for place, name in enumerate(names):
        needs = tuple(rng.sample(names[:place], min(place, rng.randint(0, 2))))
        if rng.random() < 0.6:
            items.append(Item(name=f"key {name}", view=rng.choice(scenes), needs=needs))
            locks.append(Lock(name=name, item=f"key {name}", view=rng.choice(scenes)))
        else:
            evidence = tuple(tuple(rng.sample(scenes, rng.randint(1, 2))) for _ in range(2))
            locks.append(code_lock("1234", evidence, name=name, view=scenes[place], needs=needs))
    return room([view(n) for n in range(1, 5)], locks, items)


def fewest_steps(level):
    """Every action in every state, through the engine itself."""
    queue, visited = deque([(engine.start(level), 0)]), set()
    while True:
        state, steps = queue.popleft()
        if state.outcome:
            return steps
        actions = [f"inspect {view.name}" for view in level.views]
        actions += [f"take {item.name}" for item in engine.items_in_view(level, state)]
        for lock in engine.known_locks(level, state):
            if lock.item:
                actions.append(f"use {lock.item} on {lock.name}")
            elif any(set(views) <= set(state.seen) for views in lock.solution.evidence):
                actions.append(f"enter 1234 at {lock.name}")
        for action in actions:
            try:
                after = engine.apply(level, state, parse_action(action)).state
            except Refused:
                continue
            key = replace(after, sights=frozenset(after.sights), inventory=())
            if key not in visited:
                visited.add(key)
                queue.append((after, steps + 1))


def test_it_is_as_short_as_an_exhaustive_search_finds():
    for level in map(tangle, range(80)):
        assert shortest_steps(level) == fewest_steps(level)


def test_past_its_limit_it_still_escapes_and_claims_no_minimum(monkeypatch):
    monkeypatch.setattr(planner, "MAX_STATES", 0)
    plans = [plan(tangle(seed)) for seed in range(80)]
    assert all(found.actions[-1].endswith("door") for found in plans)
    assert not all(found.shortest for found in plans)


def test_with_no_evidence_the_shortest_solution_is_unknown():
    level = room([view(1), view(2)], [code_lock(evidence=())], [Item(name="hat", view="scene2")])
    assert plan(level).actions == ("inspect scene2", "enter 2536 at door")
    assert shortest_steps(level) is None


def box(name, clue, where):
    return code_lock(evidence=((clue,),), name=name, view=where)


NOTE = (Fact(subject="note", attribute="text", value="2536"),)
DEAD_ENDS = {
    "key needs door, which needs key": room(
        [view(1)], [Lock(item="key")], [Item(name="key", view="scene1", needs=("door",))]
    ),
    "hat needs door, which ends the game": room(
        [view(1)],
        [box("door", "scene1", "scene1")],
        [Item(name="hat", view="scene1", needs=("door",))],
    ),
    "the clue for the box is in scene2, which needs box": room(
        [view(1), view(2, needs=("box",))],
        [box("box", "scene2", "scene1"), box("door", "scene1", "scene1")],
    ),
    "the clue for the box is in scene2, which shows it only after box": room(
        [view(1), view(2, "box")], [box("box", "scene2", "scene2"), box("door", "scene2", "scene1")]
    ),
    "a, which needs a look at scene3 after b, which needs b, which needs a look at scene2": room(
        [view(1), view(2, "a"), view(3, "b")],
        [
            box("a", "scene3", "scene2"),
            box("b", "scene2", "scene3"),
            box("door", "scene2", "scene1"),
        ],
    ),
    "is refused": room(
        [view(1)], [Lock(name="lid" + " on top" * 9, item="key")], [Item(name="key", view="scene1")]
    ),
}


@pytest.mark.parametrize("cause", DEAD_ENDS)
def test_a_dead_end_is_named(cause):
    assert cause in dead_end(DEAD_ENDS[cause])


def test_a_clue_that_play_can_destroy_is_a_dead_end():
    shelf = view(2, "hat", facts=NOTE)
    shelf = shelf.model_copy(
        update={"changes": (shelf.changes[0].model_copy(update={"facts": ()}),)}
    )
    level = room(
        [view(1), shelf], [box("door", "scene2", "scene1")], [Item(name="hat", view="scene2")]
    )
    assert "stops showing it after hat" in dead_end(level)


@pytest.mark.parametrize("parts", [("line", "rod with hook"), ("hook and eye", "salt and pepper")])
def test_a_name_may_hold_the_word_that_joins_an_action(parts):
    items = [Item(name=name, view="scene1") for name in (*parts, "hook")]
    items.append(Item(name="key on a string", parts=parts))
    locks = [
        code_lock(evidence=(("scene1",),), name="box at the window"),
        Lock(name="door on the left", item="key on a string", needs=("box at the window", "hook")),
    ]
    level = Level(id="a", family="a", views=(view(1),), locks=locks, items=items)
    assert dead_end(level) is None
    assert "combine {} with {}".format(*parts) in plan(level).actions
