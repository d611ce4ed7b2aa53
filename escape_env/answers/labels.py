"""Scenes that a reply names by their labels, as in "the fire in the shadow box"."""

from collections import Counter

from escape_env.answers.names import Names, split_words
from levels.question import Solution
from levels.schema import MAIN_SCENE


def with_scene_names(text: str, solution: Solution) -> str:
    """Cleaned text in which each label that identifies one scene is that scene's name."""
    keys = [name for keys in (solution.keys, *solution.other_keys) for key in keys for name in key]
    uses = Counter(_spelling(label) for _, label in solution.labels)
    labels = [
        (label, scene)
        for scene, label in solution.labels
        # "In the room" points to no scene, unless the main one is asked for.
        if uses[_spelling(label)] == 1 and (scene != MAIN_SCENE or scene in keys)
    ]
    if not labels:
        return text
    # The longer name wins, so that the label "desk" is not found in the key "desk lamp".
    things = [*keys, *(name for foil in solution.foils for name in foil)]
    names = Names([*labels, *((name, "") for name in things)])
    also_keys = {scene for label, scene in labels if _spelling(label) in map(_spelling, keys)}
    pieces, done = [], 0
    for scene, start, end in names.find(text, split_words(text)):
        if scene:
            pieces += [f"{text[done:end]} in " if scene in also_keys else text[done:start], scene]
            done = end
    return "".join([*pieces, text[done:]])


def _spelling(name: str) -> str:
    return "".join(word.text for word in split_words(name))
