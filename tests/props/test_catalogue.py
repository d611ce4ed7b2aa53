import random
from collections import Counter
from itertools import combinations
from pathlib import Path

import pytest

import levels.art
from levels.errors import LevelError
from levels.props.catalogue import (
    CONFLICTS,
    NEUTRALS,
    PAIRS,
    THINGS,
    compatible,
    pick_things,
    vocabulary,
)
from levels.props.pictures import icon
from levels.props.truth import ask, words_in


def test_every_object_has_one_drawing_and_none_is_left_over():
    art = Path(levels.art.__file__).parent
    assert len(PAIRS) >= 32
    assert sorted(art / thing.sprite for thing in THINGS) == sorted(art.glob("props/*.svg"))


def test_a_name_in_the_vocabulary_means_one_object():
    uses = Counter(word.lower() for words in vocabulary() for word in words)
    assert len(vocabulary()) == len(THINGS)
    assert max(uses.values()) == 1


def test_conflicts_name_pairs_or_neutral_objects():
    groups = {pair.prop.name for pair in PAIRS} | {thing.name for thing in NEUTRALS}
    assert set().union(*CONFLICTS) <= groups
    assert all(len(conflict) == 2 for conflict in CONFLICTS)


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("key", "padlock"),
        ("hammer", "padlock"),
        ("hammer", "piggy bank"),
        ("CD", "computer"),
        ("battery", "remote control"),
        ("light bulb", "wall socket"),
        ("matchbox", "log"),
        ("watering can", "fire"),
        ("pump", "basketball"),
        ("needle", "shirt"),
        ("rabbit", "top hat"),
    ],
)
def test_objects_that_suggest_a_pairing_are_not_compatible(first, second):
    assert not compatible(first, second)
    assert not compatible(second, first)


def test_picked_pairs_do_not_cross():
    by_prop = {pair.prop: pair for pair in PAIRS}
    for seed in range(20):
        pairs = [by_prop[p] for p in pick_things(random.Random(seed), 6, among=tuple(by_prop))]
        assert len(pairs) == 6
        for one, other in combinations(pairs, 2):
            assert compatible(one.prop.name, other.target.name)


def test_no_question_gives_its_target_away():
    for pair in PAIRS:
        for task in ("prop_usage", "prop_collection"):
            asked = words_in([ask(task, pair.prop).text.replace(".", " ")])
            assert not any(words_in([name]) <= asked for name in pair.target.accepted)


def test_icons_are_square_and_differ():
    key, lamp = icon("key").draw(48), icon("lamp").draw(48)
    assert (key.mode, key.size) == ("RGB", (48, 48))
    assert key.tobytes() != lamp.tobytes()


def test_bad_requests_name_their_cause():
    with pytest.raises(LevelError, match="unknown object 'sword'"):
        icon("sword")
    with pytest.raises(LevelError, match="cannot put 50"):
        pick_things(random.Random(0), 50)
