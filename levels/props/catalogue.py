"""The objects, which of them fit together, and which must never share a room."""

import random
from dataclasses import dataclass
from itertools import combinations

from levels.errors import LevelError
from levels.question import Synonyms


@dataclass(frozen=True)
class Drawable:
    """An object that has a drawing."""

    words: Synonyms
    """Its name, then other names that mean nothing else in the catalogue."""
    loose: Synonyms = ()
    """Vaguer names. They earn credit when this object is the answer, and mean nothing otherwise."""

    @property
    def name(self) -> str:
        return self.words[0]

    @property
    def accepted(self) -> Synonyms:
        return self.words + self.loose

    @property
    def sprite(self) -> str:
        return f"props/{self.name.lower().replace(' ', '_')}.svg"


@dataclass(frozen=True)
class Pair:
    """A prop to pick up, and the target that it is used on."""

    prop: Drawable
    target: Drawable
    use: str
    """What the prop does, as in "the key *unlocks* the padlock"."""


def _thing(names: str) -> Drawable:
    words, _, loose = names.partition(" | ")
    return Drawable(tuple(words.split(", ")), tuple(loose.split(", ")) if loose else ())


# Prop, use, target. Loose names follow the bar.
_PAIRS = (
    ("key, gold key, golden key, door key", "unlocks", "padlock | lock, keyhole"),
    (
        "USB stick, usb, usb drive, flash drive, thumb drive, memory stick, pen drive",
        "plugs into",
        "computer, laptop, pc | notebook",
    ),
    (
        "CD, compact disc, dvd | disc, disk",
        "goes into",
        "CD player, boombox, stereo, disc player, dvd player, music player, radio | player",
    ),
    ("light bulb, bulb", "screws into", "lamp, desk lamp, table lamp | light fixture, socket"),
    ("battery | cell", "powers", "flashlight, torch"),
    ("matchbox, matchstick, box of matches | match", "lights", "candle, candlestick | wick"),
    ("corkscrew, wine opener, bottle opener", "opens", "wine bottle, wine | bottle, cork"),
    ("bread, slice of bread, bread slice | toast", "goes into", "toaster"),
    ("coin | money, dollar, token", "drops into", "piggy bank, money box, coin bank | pig, piggy"),
    ("watering can, watering pot", "waters", "plant, flower, flowerpot, houseplant"),
    ("hammer, claw hammer", "drives in", "nail | plank"),
    ("screwdriver", "turns", "screw, wood screw, metal screw"),
    ("wrench, spanner", "tightens", "bolt, hex bolt, nut"),
    ("dart | arrow", "is thrown at", "dartboard, bullseye | target board"),
    (
        "vinyl record, vinyl, record, lp | disc, disk",
        "plays on",
        "gramophone, phonograph, record player, turntable",
    ),
    ("remote control, remote | controller", "switches on", "television, tv"),
    (
        "power plug, plug, electric plug, power cord | cable, cord",
        "goes into",
        "wall socket, socket, outlet, receptacle",
    ),
    ("pencil", "is turned in", "sharpener, pencil sharpener"),
    ("postage stamp, stamp", "is stuck on", "envelope | letter, mail"),
    ("tea bag | tea", "steeps in", "cup, teacup, mug"),
    ("bone", "is given to", "dog, puppy"),
    ("carrot", "feeds", "rabbit, bunny, hare"),
    ("cheese", "baits", "mousetrap, trap, rat trap | mouse, rat"),
    ("basketball | ball", "is thrown through", "hoop, basketball hoop, backboard | basket, net"),
    ("egg", "is fried in", "frying pan, pan, skillet"),
    ("thread, spool, bobbin, yarn", "passes through", "needle, pincushion"),
    ("axe, ax, hatchet", "chops", "log, wooden log, firewood, tree trunk | wood, stump"),
    ("drumsticks | sticks", "beat", "drum, snare"),
    (
        "pump, air pump, bicycle pump, bike pump, tyre pump, tire pump",
        "inflates",
        "bicycle, bike | tyre, tire, wheel",
    ),
    (
        "extinguisher, fire extinguisher",
        "puts out",
        "fire, brazier, fire pit, fire bowl | flame, grill, barbecue",
    ),
    ("toothpaste | paste", "goes on", "toothbrush | brush"),
    ("iron, clothes iron, steam iron", "smooths", "shirt, blouse | clothes, clothing"),
    ("quill, feather | pen", "dips into", "inkwell, ink, ink pot, ink bottle"),
    ("ketchup, tomato sauce, catsup | sauce", "goes on", "fries, french fries | chips"),
)

PAIRS = tuple(Pair(_thing(prop), _thing(target), use) for prop, use, target in _PAIRS)
NEUTRALS = tuple(
    _thing(names)
    for names in (
        "hourglass, sand timer",
        "seashell, scallop",
        "top hat, hat",
        "dice",
        "umbrella, parasol",
        "snow globe",
    )
)
THINGS = (*(half for pair in PAIRS for half in (pair.prop, pair.target)), *NEUTRALS)

# A pair goes by the name of its prop. A conflict holds for both halves of each pair, and errs
# towards caution: it is enough that someone could argue for the pairing.
_ALL_CONFLICT = (
    "USB stick, CD, vinyl record, remote control, battery, power plug",
    "hammer, screwdriver, wrench, corkscrew, axe, key",
    "matchbox, extinguisher, watering can, axe",
    "bread, cheese, egg, ketchup, carrot, bone",
    "pencil, postage stamp, quill",
)
_CONFLICTS_WITH = {
    "power plug": "light bulb, bread, iron, screwdriver",
    "light bulb": "battery, matchbox, screwdriver",
    "hammer": "coin, drumsticks, egg, snow globe, hourglass, seashell, dart",
    "axe": "coin, dart, carrot, bone, pencil, drumsticks",
    "screwdriver": "USB stick, CD, remote control, battery, pencil, coin, pump, bread",
    "wrench": "pump",
    "key": "coin, thread, pump, vinyl record",
    "extinguisher": "egg, tea bag, bread, bone, ketchup, carrot, cheese, iron, postage stamp",
    "matchbox": "egg, postage stamp",
    "tea bag": "corkscrew, watering can, toothpaste, egg",
    "corkscrew": "cheese, ketchup, quill",
    "carrot": "watering can, top hat",
    "basketball": "pump, bone, dart",
    "bone": "drumsticks, toothpaste",
    "thread": "iron, vinyl record, basketball, pump",
    "umbrella": "watering can",
    "top hat": "iron, quill, coin",
}  # fmt: skip

_BY_NAME = {thing.name: thing for thing in THINGS}
_GROUP = {thing.name: thing.name for thing in NEUTRALS} | {
    half.name: pair.prop.name for pair in PAIRS for half in (pair.prop, pair.target)
}
CONFLICTS = frozenset(
    [frozenset(two) for group in _ALL_CONFLICT for two in combinations(group.split(", "), 2)]
    + [
        frozenset((name, other))
        for name, others in _CONFLICTS_WITH.items()
        for other in others.split(", ")
    ]
)


def thing(name: str) -> Drawable:
    if name not in _BY_NAME:
        raise LevelError(f"unknown object {name!r}; choose {', '.join(_BY_NAME)}")
    return _BY_NAME[name]


def compatible(first: str, second: str) -> bool:
    """Whether two objects can share a room without suggesting a pairing."""
    groups = frozenset(_GROUP[thing(name).name] for name in (first, second))
    return len(groups) == 2 and groups not in CONFLICTS


def pick_things(
    rng: random.Random,
    count: int,
    beside: tuple[Drawable, ...] = (),
    among: tuple[Drawable, ...] = THINGS,
) -> list[Drawable]:
    """So many `unrelated` objects."""
    picked = unrelated(rng, beside, among)[: max(count, 0)]
    if len(picked) != count:
        raise LevelError(f"cannot put {count} unrelated objects in one room")
    return picked


def unrelated(
    rng: random.Random, beside: tuple[Drawable, ...], among: tuple[Drawable, ...]
) -> list[Drawable]:
    """Objects that suggest no pairing with each other, nor with any in `beside`, while any do."""
    picked: list[Drawable] = []
    for new in rng.sample(among, len(among)):
        if all(compatible(new.name, old.name) for old in (*beside, *picked)):
            picked.append(new)
    return picked


def vocabulary() -> tuple[Synonyms, ...]:
    """The names of every object, its usual one first. It says nothing about any one room."""
    return tuple(thing.words for thing in THINGS)
