"""The questions of the prop tasks, and their ground truth."""

from collections.abc import Iterable, Mapping

from levels.props.catalogue import Drawable, Pair
from levels.question import Fact, KeyStep, Question, Shortcut, Solution, Synonyms

# Names that a right reply may use in another sense: "the key item", "screw it in", "log in".
_EVERYDAY = frozenset(
    ("key", "plug", "socket", "screw", "bolt", "record", "thread", "log", "iron", "fire", "plant")
)


def ask(task: str, prop: Drawable) -> Question:
    if task == "prop_usage":
        return Question(
            task="prop_usage",
            text=f"You are carrying this prop: {prop.name}. Which of the objects in the close-ups "
            "can it be used on? Name that object and its scene.",
        )
    return Question(
        task="prop_collection",
        text="One item in the close-ups can be picked up and used on an object in another "
        "close-up. Name the item, the object and the object's scene.",
    )


def seen_in(view: str, thing: Drawable) -> Fact:
    return Fact(subject=thing.name, attribute="scene", value=view)


def words_in(names: Iterable[str]) -> set[str]:
    return {word for name in names for word in name.lower().split()}


def solution_of(pair: Pair, placed: Mapping[str, Drawable], labels: Mapping[str, str]) -> Solution:
    """The ground truth of a room. If the prop is in no view, the player carries it."""
    prop, target = pair.prop, pair.target
    where = {thing: view for view, thing in placed.items()}
    needed = [thing for thing in (prop, target) if thing in where]
    others = [thing for thing in where if thing not in needed]
    taken = words_in([*prop.accepted, *target.accepted, *(labels[where[t]] for t in needed)])
    keys = {thing: ((where[thing],), target.accepted, prop.accepted) for thing in needed}
    steps = [
        KeyStep(
            kind="see",
            text=f"{where[thing]} shows the {thing.name}.",
            view=where[thing],
            facts=(seen_in(where[thing], thing),),
        )
        for thing in needed
    ]
    conclusion = KeyStep(
        kind="conclude",
        text=f"The {prop.name} {pair.use} the {target.name}.",
        facts=(Fact(subject=prop.name, attribute="used on", value=target.name),),
    )
    if prop in where:
        lazy = [Shortcut(kind="one_source", answer=f"{where[t]}, {t.name}") for t in needed]
    else:
        lazy = [Shortcut(kind="echo", answer=prop.name)]
    lazy += [Shortcut(kind="decoy", answer=f"{where[t]}, {t.name}") for t in others]
    return Solution(
        keys=keys[target],
        other_keys=(keys[prop],) if prop in keys else (),
        foils=tuple(foil for thing in others if (foil := _foil(thing, taken))),
        evidence=(tuple(view for view, thing in placed.items() if thing in needed),),
        paths=((*steps, conclusion),),
        captions=tuple(f"{view} shows the {thing.name}." for view, thing in placed.items()),
        shortcuts=tuple(lazy),
    )


def _foil(thing: Drawable, taken: set[str]) -> Synonyms:
    """The names of a distractor that no right reply has a reason to use."""
    return tuple(
        name for name in thing.words if name not in _EVERYDAY and not words_in([name]) & taken
    )
