"""Each check fails on a planted flaw."""

from random import Random

import pytest

from levels import Level, Lock, Question, Solution, View, load_suite
from levels.figures.checks import check_task_type, layout_problems, pixel_problems, solving_problems
from levels.figures.marks import SHAPES, disc, line, shape
from levels.figures.pictures import SheetPicture
from levels.figures.sheet import Sheet
from levels.validity import check_suite

VALUES = (SHAPES, ("white", "grey", "black"), (150, 250, 350))


def level_of(options, answer=0):
    sheet = Sheet(ask="set", panels=[options[answer]] * 6, options=options)
    question = Question(task="choice", text="Which?", options=sheet.letters)
    lock = Lock(question=question, solution=Solution(answer=sheet.letters[answer]))
    view = View(name="scene1", picture=SheetPicture(sheet=sheet))
    return Level(id="planted", family="planted", views=[view], locks=[lock])


def guess_finding(make_options, count=48):
    """`make_options` gives the right option first."""
    rng, levels = Random(0), []
    for _ in range(count):
        states = make_options(rng, [rng.sample(values, 2) for values in VALUES])
        order = rng.sample(range(4), 4)
        options = [(shape(states[n][0], states[n][2], fill=states[n][1]),) for n in order]
        levels.append(level_of(options, order.index(0)))
    return check_task_type("planted", levels, drawn=0)[-1]


def test_ravens_flaw_is_caught():
    def one_change_each(rng, pairs):
        return [[pair[n == changed] for n, pair in enumerate(pairs)] for changed in (None, 0, 1, 2)]

    finding = guess_finding(one_change_each)
    assert not finding.passed
    assert finding.detail.startswith("the most typical")


def test_an_answer_that_is_the_odd_one_out_is_caught():
    def alone(rng, pairs):
        names, fills, _ = pairs
        return [[names[0], fills[0], 250], *([names[1], fills[1], size] for size in VALUES[2])]

    finding = guess_finding(alone)
    assert not finding.passed
    assert finding.detail.startswith("the oddest")


def test_crossed_options_pass_the_same_check():
    def crossed(rng, pairs):
        return [[name, fill, 250] for name in pairs[0] for fill in pairs[1]]

    assert guess_finding(crossed).passed


@pytest.mark.parametrize("layout", ["integrated", "separated"])
def test_a_wrong_key_is_caught(layout):
    for level in load_suite("figures", format=layout)[:29]:
        right = level.exit.solution.answer
        wrong = "B" if right == "A" else "A"
        lock = level.exit.model_copy(update={"solution": Solution(answer=wrong)})
        assert solving_problems(level) == []
        assert solving_problems(level.model_copy(update={"locks": (lock,)})) == [
            f"the key is {wrong}, but the rules give {right}"
        ]


def test_clipping_twins_and_a_gap_too_small_to_see_are_caught():
    options = [
        (disc((500, 500), 200),),
        (disc((501, 500), 200),),
        (disc((950, 500), 200),),
        (line((110, 100), (900, 100), (500, 900), (100, 110)),),
    ]
    assert layout_problems(level_of(options)) == ["option C: a disc is clipped"]
    assert pixel_problems(level_of(options)) == ["D shows 1 of 0 regions", "A and B look alike"]


def test_the_suite_check_follows_the_dials():
    report = check_suite("figures,dimension=raven,format=separated", seeds=3, drawn=1)
    assert report.passed
    assert {finding.group for finding in report.findings} == {"raven_pattern", "raven_attributes"}
