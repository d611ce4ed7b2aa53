"""Whole rooms: their layout, their dials, and playing in them."""

import pickle
from concurrent.futures import ThreadPoolExecutor
from itertools import combinations, pairwise
from random import Random

import gymnasium as gym
import numpy as np
import pytest

import escape_env  # noqa: F401
from agents import make_agent
from escape_env import diagnose
from escape_eval import play_episode
from levels import UserError, load_suite
from levels.scenes.blots import TWIN, differences, profiles
from levels.scenes.checks import Survey
from levels.scenes.ladder import MAX_RUNG, MAX_TRAPS, Difficulty
from levels.scenes.mechanisms import BUILT_IN, get_mechanism
from levels.scenes.render.world import world_of
from levels.scenes.swaps import draw_swaps
from levels.scenes.theme import built_in_themes
from levels.suites.scenes import RUNGS


def room_of(level):
    return level.views[0].picture.room


def overlap(one, other):
    return (np.minimum(one[1], other[1]) - np.maximum(one[0], other[0]) > 1e-3).all()


def test_a_thread_keeps_its_room_while_others_draw_theirs():
    mine, *others = map(room_of, load_suite("scenes", "train", rung=1, size=5))
    world = world_of(mine)
    with ThreadPoolExecutor(1) as pool:
        assert [each.room for each in pool.map(world_of, others)] == others
        assert pool.submit(world_of, mine).result() is not world
    assert world_of(mine) is world


@pytest.mark.parametrize("theme", built_in_themes())
@pytest.mark.parametrize("places", [4, 40])
def test_nothing_floats_or_intersects(theme, places):
    level = load_suite("scenes", "train", theme=theme, places=places, rung=2, mechanism="keys")[
        places
    ]
    assert len(level.views) == 4 + places
    assert len({view.label for view in level.views}) == len(level.views)
    things, bounds = room_of(level).things, world_of(room_of(level)).bounds
    pieces = [n for n, thing in enumerate(things) if thing.piece == n]
    small = [n for n, t in enumerate(things) if t.piece not in (None, n) and not t.params]
    props = [n for n, t in enumerate(things) if t.piece not in (None, n) and t.params]
    assert len(small) > 30
    beyond_the_pane = world_of(room_of(level))._sun[2] < 0.99
    assert beyond_the_pane.mean() > 0.1
    for n in small:
        piece = things[things[n].piece]
        levels = [piece.pose.point(*surface.centre)[1] for surface in piece.mesh.surfaces]
        assert min(abs(bounds[n, 0, 1] - level) for level in levels) < 1e-3, things[n].name
    # The centrepiece stands at an angle, so boxes say nothing of what is on it.
    square = [n for n in small if things[things[n].piece].pose.turn % 90 == 0]
    pairs = [*combinations(pieces, 2), *combinations(square, 2)]
    pairs += [(a, b) for a in square for b in (*pieces, *props) if b != things[a].piece]
    assert [
        (things[a].name, things[b].name) for a, b in pairs if overlap(bounds[a], bounds[b])
    ] == []


@pytest.mark.parametrize("mechanism", ["wires", "token_count"])
@pytest.mark.parametrize(("rung", "places"), [(2, 39), (4, 40)])
def test_long_props_fit_the_largest_rooms(mechanism, rung, places):
    level = load_suite("scenes", "train", mechanism=mechanism, rung=rung, places=40)[rung]
    assert len(level.views) == 4 + places


def test_the_test_split_mixes_rungs_and_mechanisms_from_its_start():
    levels = load_suite("scenes")
    kinds = [levels.draw(n).from_mix(levels.dials.mix())[:2] for n in range(len(levels))]
    assert len(kinds) == 210 and {sum(rung == n for rung, _ in kinds) for n in RUNGS} == {14}
    assert len({name for _, name in kinds[:15]}) >= 12 and {n for n, _ in kinds[:15]} == set(RUNGS)
    assert {name for rung, name in kinds if rung == 1} == {"written_code"}
    assert {name for rung, name in kinds if rung == 20} == set(BUILT_IN)


def test_every_rung_is_harder_than_the_one_below():
    for rung in range(1, MAX_RUNG):
        low, high = Difficulty.at(rung), Difficulty.at(rung + 1)
        assert low != high and all(a <= b for a, b in zip(low, high, strict=True))
    assert all(a < b for a, b in zip(Difficulty.at(1), Difficulty.at(20), strict=True))
    assert len(load_suite("scenes", "train", rung=MAX_RUNG, mechanism="wires")[0].views) == 44


@pytest.mark.parametrize("dial", Difficulty._fields)
def test_each_dial_changes_the_level_and_leaves_the_others(dial):
    plain = load_suite("scenes,rung=2,mechanism=keys", "train")[0]
    value = getattr(Difficulty.at(2), dial) + 2
    other = load_suite(f"scenes,rung=2,mechanism=keys,{dial}={value}", "train")[0]
    assert dict(other.tags) == dict(plain.tags) | {dial: str(value)}
    assert other.exit.solution.answer == plain.exit.solution.answer
    assert (room_of(other), other.exit.question) != (room_of(plain), plain.exit.question)


def test_a_trap_turns_the_plain_reading_into_a_shortcut():
    level = load_suite("scenes,rung=1,traps=2", "train")[0]
    code = next(t.params[0] for t in room_of(level).things if t.name == "label" and t.needed)
    notes = sorted(t.params[:2] for t in room_of(level).things if t.name == "correction")
    digits = list(code)
    for _, (a, b) in notes:
        digits[a], digits[b] = digits[b], digits[a]
    assert len(notes) == 2 and level.exit.solution.answer == "".join(digits) != code
    assert code in [shortcut.answer for shortcut in level.exit.solution.shortcuts]


def test_a_sealed_correction_is_the_one_slip_whose_seal_is_the_locks():
    level = load_suite("scenes,rung=1,places=8,lookalikes=5,fineness=7,traps=3", "train")[0]
    things = room_of(level).things
    digits = list(next(t.params[0] for t in things if t.name == "label" and t.needed))
    slips = [(seal, note) for seal, note in pairwise(things) if seal.name == "seal"]
    for sample in (t for t in things if t.name == "seal sample"):
        gaps = differences(profiles([seal.params[0] for seal, _ in slips]), sample.params[0])
        (real,) = np.flatnonzero(gaps == 0)
        assert gaps[gaps > 0].min() >= TWIN
        a, b = slips[real][1].params[0]
        digits[a], digits[b] = digits[b], digits[a]
    assert level.exit.solution.answer == "".join(digits)
    survey = Survey(get_mechanism("written_code"), level)
    assert not [*survey.illegible(), *survey.borderline(), *survey.ambiguous(), *survey.leaks()]


def test_no_two_corrections_are_alike():
    assert len(set(draw_swaps(Random(0), 6, MAX_TRAPS))) == MAX_TRAPS


def test_assists_take_away_search_and_then_sight():
    dials = "scenes,rung=4,mechanism=written_code"
    plain, where, facts = (
        load_suite(dials + more)[0] for more in ("", ",assist=where", ",assist=facts")
    )
    assert plain.family == where.family == facts.family
    assert len({each.exit.solution.answer for each in (plain, where, facts)}) == 1
    shown = {(view.picture.camera, view.picture.window) for view in where.views[1:]}
    cameras = {view.name: view.picture.camera for view in plain.views}
    assert {camera for camera, _ in shown} == {cameras[v] for v in plain.exit.solution.evidence[0]}
    read = {
        each.clue
        for each in plain.exit.solution.sightings
        for camera, window in shown
        if camera == cameras[each.view] and each.met_by(each.view, window)
    }
    assert read == {each.clue for each in plain.exit.solution.sightings}
    assert len(where.views[0].picture.parts) == len(shown) and len(facts.views) == 1
    answer = plain.exit.solution.answer
    assert all(f"{part} under" in facts.exit.question.text for part in (answer[:2], answer[2:]))


def test_a_salt_gives_other_rooms():
    plain, salted, again = (
        load_suite(f"scenes,rung=1{s}")[0] for s in ("", ",salt=a7", ",salt=a7")
    )
    assert salted == again and salted.family != plain.family and room_of(salted) != room_of(plain)


@pytest.mark.parametrize(
    ("dials", "cause"),
    [
        ("places=41", "places"),
        ("rung=0", "rung"),
        ("theme=moon", "moon"),
        ("mechanism=riddle", "riddle"),
        ("mechanism=keys,task=sequence", "not a sequence"),
    ],
)
def test_a_wrong_dial_is_named(dials, cause):
    with pytest.raises(UserError, match=cause):
        load_suite(f"scenes,{dials}")


def test_variants_keep_or_change_the_answer():
    original, kept, changed = load_suite("scenes,rung=3,mechanism=gauges,variant=all", "train")[:3]
    assert (
        original.exit.solution.answer == kept.exit.solution.answer != changed.exit.solution.answer
    )
    assert room_of(original).places == room_of(changed).places != room_of(kept).places
    differing = {
        a.name
        for a, b in zip(room_of(original).things, room_of(changed).things, strict=True)
        if a != b
    }
    assert differing == {"gauge"}


def test_a_level_survives_pickling_and_json():
    level = load_suite("scenes", "train")[0]
    copy = pickle.loads(pickle.dumps(level))
    assert copy == level and copy.fingerprint() == level.fingerprint()
    assert room_of(level).digest in level.model_dump_json()


def test_every_place_is_reached_by_a_click_on_a_wall_view():
    env = gym.make(
        "EscapeRoom-v0", suite="scenes,rung=3", split="train", image_size=64, max_steps=200
    )
    _, info = env.reset(options={"level": 1})
    reached = set()
    for wall in info["scenes"][:4]:
        for name, (left, top, right, bottom) in env.step(f"inspect {wall}")[4]["boxes"].items():
            env.step(f"inspect {wall}")
            assert env.step(f"click {(left + right) / 2} {(top + bottom) / 2}")[4]["view"] == name
            reached.add(name)
    assert reached == set(info["scenes"][4:])
    env.step("inspect scene1")
    assert env.step("click 500 5")[4]["view"] == "scene1"


def test_small_print_is_evidence_only_once_it_is_zoomed():
    env = gym.make("EscapeRoom-v0", suite="scenes,rung=4,mechanism=written_code", image_size=64)
    episode = play_episode(env.unwrapped, make_agent("oracle"), 0)
    assert episode.strict and any(step.action.startswith("zoom") for step in episode.steps)
    assert "lucky_guess" not in diagnose(episode.locks[0], episode.attempts[-1])

    env.reset(options={"level": 0})
    lock = env.unwrapped.level.exit
    for view in lock.solution.evidence[0]:
        env.step(f"inspect {view}")
    env.step(f"answer {lock.solution.answer}")
    assert "lucky_guess" in diagnose(lock, env.unwrapped.attempts[-1])


@pytest.mark.parametrize("rung", [1, 2, 3])
def test_the_lowest_rungs_need_no_zoom(rung):
    for level in load_suite("scenes", size=6, rung=rung):
        solution = level.exit.solution
        plain = {each.clue for each in solution.sightings if each.span >= 1}
        assert plain == {each.clue for each in solution.sightings}
        assert {each.view for each in solution.sightings if each.span >= 1} == set(
            solution.evidence[0]
        )
