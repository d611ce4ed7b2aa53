import pytest

from escape_env import EscapeRoomEnv, diagnose
from levels import Change, Fact, KeyStep, Level, View
from levels.question import Sighting
from tests.fakes import Flat, code_lock

NOTE = (Fact(subject="note", attribute="text", value="12"),)
OPEN, ZOOM = "enter 5 at box", "zoom 0 0 500 500"
SMALL = (Sighting(clue="note", view="desk", box=(0.1, 0.1, 0.2, 0.2), span=0.6),)


@pytest.mark.parametrize(
    ("sightings", "actions", "found"),
    [
        ((), [], {"premature_commit", "no_evidence"}),
        ((), [OPEN], set()),
        (SMALL, [ZOOM, "inspect desk", OPEN], {"premature_commit"}),
        (SMALL, [OPEN, ZOOM], set()),
    ],
)
def test_a_clue_in_a_shut_box_was_not_seen(sightings, actions, found):
    door = code_lock("12", (("desk",),))
    paths = ((KeyStep(kind="see", text="12", view="desk", facts=NOTE),),)
    solution = door.solution.model_copy(update={"paths": paths, "sightings": sightings})
    opened = Change(after=("box",), picture=Flat(shade=2), facts=NOTE)
    desk = View(name="desk", picture=Flat(shade=1), changes=(opened,))
    level = Level(
        id="a",
        family="a",
        views=(View(name="scene1", picture=Flat(shade=0)), desk),
        locks=(
            code_lock("5", (), name="box", view="desk"),
            door.model_copy(update={"solution": solution}),
        ),
    )
    env = EscapeRoomEnv(levels=[level], image_size=32, zoom=True)
    env.reset(seed=0)
    for action in ("inspect desk", *actions, "enter 99 at door"):
        assert not env.step(action)[-1]["invalid"]
    assert set(diagnose(level.exit, env.attempts[-1])) - {"wasted_looks"} == found
