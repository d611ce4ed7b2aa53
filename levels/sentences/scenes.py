"""Three boxes of shapes: how they are drawn at random, changed a little, and painted."""

import random
from typing import Literal, NamedTuple

from PIL import Image, ImageDraw, ImageOps

from levels.art import Content, blank
from levels.picture import Picture

ImageType = Literal["tower", "scatter"]

SIDE = 100
COLOURS = {"yellow": (255, 221, 0), "blue": (0, 122, 255), "black": (0, 0, 0)}
SHAPES = ("square", "circle", "triangle")
# Two sizes, far apart, so that nobody has to guess what "small" means.
SIZES = {"small": 14, "large": 28}
BLOCK, MOST_BLOCKS, MOST_ITEMS = 20, 4, 6
# An item touches a wall or keeps this far from it, and as far from other items.
CLEARANCE = 5
BOX_COLOUR, GAP_COLOUR = (211, 211, 211), (128, 128, 128)
_BLOCK_PITCH = BLOCK + 3
_OVERSAMPLING = 3


class BoxedShape(NamedTuple):
    """`x` and `y` are its top-left corner in a box of side 100."""

    shape: str
    colour: str
    side: int
    x: int
    y: int


Box = tuple[BoxedShape, ...]
Scene = tuple[Box, ...]


def random_scene(rng: random.Random, image_type: ImageType) -> Scene:
    boxes = []
    for _ in range(3):
        box: Box = ()
        for _ in range(rng.randint(1, _most(image_type))):
            box = _with_one_more(rng, box, image_type)
        boxes.append(box)
    return tuple(boxes)


def nudge(rng: random.Random, scene: Scene, image_type: ImageType) -> Scene:
    """Add, remove, recolour or replace one thing. A tower's blocks are listed from the base up."""
    place = rng.randrange(len(scene))
    box = scene[place]
    at = rng.randrange(len(box))
    rest = box[:-1] if image_type == "tower" else box[:at] + box[at + 1 :]
    change = rng.choice(("add", "remove", "recolour", "replace"))
    if change == "add" and len(box) < _most(image_type):
        box = _with_one_more(rng, box, image_type)
    elif change == "remove" and rest:
        box = rest
    elif change == "recolour":
        box = (*box[:at], box[at]._replace(colour=rng.choice(list(COLOURS))), *box[at + 1 :])
    elif change == "replace":
        box = _with_one_more(rng, rest, image_type)
    return (*scene[:place], box, *scene[place + 1 :])


def _most(image_type: ImageType) -> int:
    return MOST_BLOCKS if image_type == "tower" else MOST_ITEMS


def _with_one_more(rng: random.Random, box: Box, image_type: ImageType) -> Box:
    colour = rng.choice(list(COLOURS))
    if image_type == "tower":
        top = SIDE - BLOCK - len(box) * _BLOCK_PITCH
        return (*box, BoxedShape("square", colour, BLOCK, (SIDE - BLOCK) // 2, top))
    shape, side = rng.choice(SHAPES), rng.choice(list(SIZES.values()))
    for _ in range(30):
        new = BoxedShape(shape, colour, side, _position(rng, side), _position(rng, side))
        if all(apart(new, other) for other in box):
            return (*box, new)
    return box


def _position(rng: random.Random, side: int) -> int:
    if rng.random() < 0.25:
        return rng.choice((0, SIDE - side))
    return rng.randint(CLEARANCE, SIDE - side - CLEARANCE)


def apart(one: BoxedShape, other: BoxedShape) -> bool:
    across = max(one.x - other.x - other.side, other.x - one.x - one.side)
    down = max(one.y - other.y - other.side, other.y - one.y - one.side)
    return max(across, down) >= CLEARANCE


class Strip(Picture):
    """The boxes side by side, as in NLVR."""

    boxes: Scene

    def draw(self, size: int) -> Image.Image:
        # Without a margin, a black thing at the top or bottom would run into the letterbox.
        return ImageOps.expand(_paint(self.boxes, size, gap=50), (0, size // 32), GAP_COLOUR)


class Panel(Content):
    """The same boxes on a piece of furniture, closer together so that they stay large."""

    boxes: Scene

    def paint(self, width: int, height: int) -> Image.Image:
        strip = _paint(self.boxes, min(width, 3 * height), gap=12)
        image = blank(width, height)
        image.paste(strip, ((width - strip.width) // 2, (height - strip.height) // 2))
        return image


def _paint(boxes: Scene, width: int, gap: int) -> Image.Image:
    units = 3 * SIDE + 2 * gap
    height = max(1, round(width * SIDE / units))
    scale = _OVERSAMPLING * width / units
    image = Image.new("RGB", (_OVERSAMPLING * width, _OVERSAMPLING * height), GAP_COLOUR)
    pen = ImageDraw.Draw(image)

    def corners(x: int, y: int, side: int) -> tuple[int, int, int, int]:
        left, top = round(x * scale), round(y * image.height / SIDE)
        right, bottom = round((x + side) * scale), round((y + side) * image.height / SIDE)
        return left, top, max(left, right - 1), max(top, bottom - 1)

    for place, box in enumerate(boxes):
        start = place * (SIDE + gap)
        pen.rectangle(corners(start, 0, SIDE), BOX_COLOUR)
        for thing in box:
            left, top, right, bottom = bounds = corners(start + thing.x, thing.y, thing.side)
            colour = COLOURS[thing.colour]
            if thing.shape == "triangle":
                pen.polygon([(left, bottom), (right, bottom), ((left + right) / 2, top)], colour)
            else:
                (pen.ellipse if thing.shape == "circle" else pen.rectangle)(bounds, colour)
    return image.reduce(_OVERSAMPLING)
