"""Choosing what opens each lock, within the number of close-ups that a room has."""

from dataclasses import dataclass
from random import Random
from typing import Literal

from levels.art import Exhibit, distractors
from levels.art.staging import MAX_EXHIBITS
from levels.props.catalogue import NEUTRALS, PAIRS, pick_things, thing
from levels.puzzles.mechanism import built_in_mechanisms
from levels.rooms import riddles
from levels.rooms.art import KEY_COLOURS
from levels.rooms.graph import Node
from levels.rooms.riddles import Riddle
from levels.schema import EXIT

Kind = Literal["code", "sequence", "key", "halves", "prop", "figures", "sentences"]
WEIGHTS: dict[Kind, int] = {
    "code": 4,
    "sequence": 1,
    "key": 2,
    "halves": 1,
    "prop": 2,
    "figures": 1,
    "sentences": 1,
}
_MOST_CLUES = 3
_MOST_PROPS = 3
# With three attempts, no blind player gets through the door one time in a thousand.
_DOOR_ANSWERS = 3000


@dataclass(frozen=True)
class Blueprint:
    nodes: list[Node]
    riddles: dict[str, Riddle]
    useless_items: list[str]
    fillers: list[Exhibit]


def draw_blueprint(
    rng: Random, nodes: list[Node], kind: Kind | None, decoys: int, fillers: int
) -> Blueprint:
    """`kind` goes to each lock that can take it. Decoys and fillers get the places left over."""
    roots = sum(not node.feeders for node in nodes)
    # Set aside: the containers, a first part for each lock with no feeder, and a useless item.
    chooser = _Chooser(rng, MAX_EXHIBITS - (len(nodes) - 1) - roots - 1, kind, decoys)
    *others, door = nodes
    chosen = {n.name: chooser.riddle(n) for n in [door, *rng.sample(others, len(others))]}
    extra = distractors(rng, min(fillers, chooser.places))
    return Blueprint(nodes, chosen, chooser.useless_items(), extra)


class _Chooser:
    """Each choice is made among those that still fit, so nothing is ever drawn again."""

    def __init__(self, rng: Random, places: int, kind: Kind | None, decoys: int) -> None:
        self.places, self._rng, self._kind, self._decoys = places, rng, kind, decoys
        self._colours = rng.sample(list(KEY_COLOURS), len(KEY_COLOURS))
        self._pairs = {pair.prop: pair for pair in PAIRS}
        # Nothing that could pass for a key, or open a padlock by force.
        self._props = pick_things(rng, _MOST_PROPS, (thing("key"),), tuple(self._pairs))
        self._beside = tuple(self._props)
        self._used: set[Kind] = set()

    def riddle(self, node: Node) -> Riddle:
        rng, least = self._rng, max(1, len(node.feeders))
        counts = range(least, min(least + self.places, _MOST_CLUES) + 1)
        if node.name == EXIT and 2 in counts and node.feeders:
            # Only a part of the door's clue is locked away.
            counts = range(2, counts.stop)
        kind = "code" if node.name == EXIT else self._choose_kind(counts)
        self._used.add(kind)
        match kind:
            case "code" | "sequence":
                made = self._puzzle(node.name, kind, counts)
            case "key" | "halves":
                made = riddles.key(self._colours.pop(), broken=kind == "halves")
            case "prop":
                pair = self._pairs[self._props.pop()]
                name = pair.prop.name
                made = Riddle("prop", (name,), item=name, target=pair.target.name)
            case "figures":
                made = riddles.figures(rng, node.name)
            case "sentences":
                made = riddles.sentences(rng, node.name)
        self.places -= len(made.parts) - least + len(made.decoys)
        return made

    def _choose_kind(self, counts: range) -> Kind:
        whole = 1 in counts
        fits: dict[Kind, bool] = {
            "code": True,
            "sequence": True,
            "key": whole,
            "halves": 2 in counts,
            "prop": whole and bool(self._props),
            "figures": whole and "figures" not in self._used,
            "sentences": whole,
        }
        if self._kind and fits[self._kind]:
            return self._kind
        kinds = [kind for kind in WEIGHTS if fits[kind]]
        return self._rng.choices(kinds, [WEIGHTS[kind] for kind in kinds])[0]

    def _puzzle(self, lock: str, kind: Kind, counts: range) -> Riddle:
        fitting = [
            mechanism
            for mechanism in built_in_mechanisms()
            if (mechanism.task == "sequence") == (kind == "sequence")
            and set(mechanism.clues) & set(counts)
            and (lock != EXIT or riddles.answers_of(mechanism) >= _DOOR_ANSWERS)
        ]
        mechanism = self._rng.choice(fitting)
        clues = self._rng.choice([count for count in counts if count in mechanism.clues])
        # A decoy never takes the last place, which a later lock can use for a second clue.
        spare = self.places - (clues - 1) - 1
        decoys = int(self._decoys > 0 and spare > 0 and self._rng.random() < 0.5)
        self._decoys -= decoys
        return riddles.puzzle(self._rng, lock, mechanism, clues, decoys)

    def useless_items(self) -> list[str]:
        """One or two of: a key with no padlock, a prop with no target, an ornament."""
        (ornament,) = pick_things(self._rng, 1, self._beside, NEUTRALS)
        choices = [f"{self._colours.pop()} key", ornament.name]
        choices += [prop.name for prop in self._props[:1]]
        return self._rng.sample(choices, self._rng.randint(1, 2))
