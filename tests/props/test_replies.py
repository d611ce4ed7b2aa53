"""The ground truth of prop rooms, as the scorer sees it."""

from collections import Counter
from itertools import zip_longest

import pytest

from escape_env.scoring import score_reply
from levels.props.catalogue import PAIRS
from tests.props.rooms import TASKS, thousand_rooms

pytestmark = pytest.mark.parametrize("task", TASKS)
BY_PROP = {pair.prop.name: pair for pair in PAIRS}


def one_room_for_each_pair(task):
    rooms = {dict(level.tags)["pair"]: level for level in thousand_rooms(task)}
    return [(BY_PROP[name], level) for name, level in rooms.items()]


def mark(reply, level):
    return score_reply(reply, level.exit.question, level.exit.solution)


def test_right_replies_earn_full_marks(task):
    missed = []
    for pair, level in one_room_for_each_pair(task):
        solution = level.exit.solution
        scene, prop, target = solution.keys[0][0], pair.prop, pair.target
        replies = [
            solution.model_reply(),
            f"The {prop.name} {pair.use} the {target.name} in {scene}.",
            f"The key item is the {prop.words[-1]}: it matches the {target.name} "
            f"on the {level.view(scene).label} in Scene {scene[5:]}.",
            *(
                f"Use the {item or prop.name} on the {place or target.name} ({scene})."
                for item, place in zip_longest(prop.accepted, target.accepted)
            ),
            *(
                f"Take the {prop.name} from {keys[0][0]} and use it on the {target.name}."
                for keys in solution.other_keys
            ),
        ]
        marks = {reply: mark(reply, level) for reply in replies}
        missed += [reply for reply, got in marks.items() if (got.score, got.strict) != (1, 1)]
    assert missed == []


def test_listing_everything_scores_but_is_not_correct(task):
    for pair, level in one_room_for_each_pair(task):
        names = [f"{view.name}: {view.facts[0].subject}" for view in level.views[1:]]
        got = mark(", ".join([*names, pair.prop.name]), level)
        assert (got.score, got.strict) == (1, 0)


def test_shortcuts_and_the_question_itself_are_not_correct(task):
    accepted = [
        reply
        for _, level in one_room_for_each_pair(task)
        for reply in (level.exit.question.text, *(s.answer for s in level.exit.solution.shortcuts))
        if mark(reply, level).strict
    ]
    assert accepted == []


def test_a_guesser_with_no_images_stays_at_chance(task):
    """It learns the commonest reply to each question on 900 rooms, and plays 100 others."""
    rooms, replies = thousand_rooms(task), {}
    for level in rooms[:900]:
        replies.setdefault(level.exit.question, Counter())[level.exit.solution.model_reply()] += 1
    right = sum(
        mark(replies[level.exit.question].most_common(1)[0][0], level).strict
        for level in rooms[900:]
    )
    # In prop usage, common sense gives the target, and one of 4 scenes is left to guess.
    expected = 100 * (1 / 4 if task == "prop_usage" else 2 / 5 / len(PAIRS))
    assert right < expected + 4 * expected**0.5
