"""The tasks that are answered by naming scenes and things: props, and a password's clues.

A wall view can hint at an object's shape, but is not counted as evidence without a zoom.
"""

import re
from dataclasses import replace
from functools import lru_cache

from levels.props.catalogue import PAIRS, thing, unrelated
from levels.props.truth import ask, seen_in, solution_of
from levels.question import Synonyms
from levels.scenes import evidence
from levels.scenes.art.objects import LOOK_ALIKES, MODELS
from levels.scenes.art.stands import OBJECT_DETAIL, on_display
from levels.scenes.dressing import LOCK_VIEW, cameras_of, close_up_name, one_lock_room, views_of
from levels.scenes.ladder import Difficulty
from levels.scenes.mechanism import Mechanism, Prop
from levels.scenes.picture import Shot
from levels.scenes.render.world import world_of
from levels.scenes.spec import Kind
from levels.scenes.stages import labels, staged_room
from levels.scenes.theme import Theme
from levels.schema import Level, Lock
from levels.suite import Draw

OBJECTS = tuple(map(thing, MODELS))
MODELLED_PAIRS = tuple(pair for pair in PAIRS if pair.prop in OBJECTS)

_FIELD, _DIALS = 0.4, 4
_ONLY_STANDS = "Only what is on an arched display stand counts."
_REQUEST = "Name every scene that holds a clue that it needs"


@lru_cache(maxsize=32)
def without_lookalikes(theme: Theme) -> Theme:
    """With nothing that could pass for a prop or a target. It is the same in every room."""

    def kept(kinds: tuple[Kind, ...]) -> tuple[Kind, ...]:
        return tuple(kind for kind in kinds if not LOOK_ALIKES.search(kind.__name__)) or kinds

    return replace(theme, things=kept(theme.things))


def build_props(draw: Draw, task: str, hard: Difficulty, theme: Theme) -> Level:
    """One prop fits one target. The other stands hold halves of other pairs."""
    pair, rng = draw.rng("pair").choice(MODELLED_PAIRS), draw.rng("room")
    needed = [pair.target, pair.prop] if task == "prop_collection" else [pair.target]
    others = unrelated(draw.rng("distractors"), (pair.prop,), OBJECTS)[: hard.lookalikes]
    count, theme = hard.places - 1, without_lookalikes(theme)
    furnished, stages = staged_room(rng, theme, count, 1, _FIELD)
    objects = dict(sorted(zip(rng.sample(range(count), count), needed + others, strict=False)))
    shown = {}
    for number, each in objects.items():
        stand, model = on_display(each.name, rng.choice((-1, 1)) * min(8 * hard.fineness, 32))
        shown[number] = Prop(
            [stand, model._replace(detail=OBJECT_DETAIL, needed=each in needed)], ()
        )
    room = one_lock_room(rng, theme, furnished, stages, shown, None, _DIALS, hard.clutter)

    placed = {close_up_name(1 + number): each for number, each in objects.items()}
    facts = {view: (seen_in(view, each),) for view, each in placed.items()}
    views = views_of(room, furnished, labels(furnished, stages), facts)
    solution = solution_of(pair, placed, {view.name: view.label for view in views})
    found = tuple(evidence.sightings(world_of(room), cameras_of(room, furnished)))
    question = ask(task, pair.prop)
    lock = Lock(
        question=question.model_copy(update={"text": f"{question.text} {_ONLY_STANDS}"}),
        solution=solution.model_copy(update={"sightings": found}),
        view=LOCK_VIEW,
    )
    tags = {"theme": theme.name, "mechanism": task, "pair": pair.prop.name, **hard._asdict()}
    return Level(
        id=draw.id,
        family=draw.family,
        views=views,
        locks=(lock,),
        tags=tuple((name, str(value)) for name, value in tags.items()),
        pointing=True,
    )


def as_password_clue(level: Level, mechanism: Mechanism) -> Level:
    """The same room, asking where the clues are. The lock's own view may be named or not."""
    asked, solution = level.exit.question, level.exit.solution
    assert asked and solution
    sets = [[view for view in views if view != LOCK_VIEW] for views in solution.evidence]
    right = {LOCK_VIEW}.union(*sets)
    wrong = [view.name for view in level.views[level.views.index(level.view(LOCK_VIEW)) :]]
    foils = tuple((name,) for name in wrong if name not in right) or ((level.views[0].name,),)
    # "4-digit" would hand an echoing reply the word "digits", which can be a key.
    goal = asked.text.replace(
        f"{asked.length}-digit code", f"numeric code of length {asked.length}"
    )
    text = (
        f'Find the clues to this puzzle: "{goal}" {_REQUEST}, the furniture that it is on and '
        "what it shows, or give the answer itself."
    )
    keys, *other_keys = (_keys(level, mechanism, text, views) for views in sets)
    found = {"keys": keys, "other_keys": tuple(other_keys), "foils": foils}
    lock = Lock(
        question=asked.model_copy(update={"task": "password_clue", "text": text}),
        solution=solution.model_copy(update=found),
        view=LOCK_VIEW,
    )
    return Level(**dict(level) | {"locks": (lock,)})


def _keys(level: Level, mechanism: Mechanism, asked: str, views: list[str]) -> tuple[Synonyms, ...]:
    """Each scene, and where there are fewer than three, what the clues are on and what they are."""
    scenes = tuple((view,) for view in views)
    if len(views) > 2:
        return scenes
    told = [level.view(view).label for view in views]
    furniture = [re.sub(r" \d+$", "", label.split(",")[0]) for label in told]
    on = tuple(dict.fromkeys([*furniture, *told]))
    picture = level.views[0].picture
    assert isinstance(picture, Shot)
    clues = [each.name for each in picture.room.things if each.needed and each.name != "character"]
    # A word of the question would earn an echo of it a part of the score.
    words = dict.fromkeys([mechanism.things, *clues, "note", "writing", "digits", "numbers"])
    shows = tuple(word for word in words if word.rstrip("s") not in asked)
    return (*scenes, on, shows) if len(views) == 1 else (*scenes, on + shows)
