"""Rectangles in a picture."""

from collections.abc import Mapping

# Left, top, right and bottom, as fractions of the picture's width and height.
Box = tuple[float, float, float, float]

WHOLE: Box = (0.0, 0.0, 1.0, 1.0)
# Boxes pass through decimal text and nested zooms, so edges that should meet may miss by this.
SLACK = 1e-9


def longer_side(box: Box) -> float:
    return max(box[2] - box[0], box[3] - box[1])


def area(box: Box) -> float:
    return (box[2] - box[0]) * (box[3] - box[1])


def contains(outer: Box, inner: Box) -> bool:
    return all(
        outer[n] - SLACK <= inner[n] and inner[n + 2] <= outer[n + 2] + SLACK for n in (0, 1)
    )


def overlap(one: Box, other: Box) -> Box | None:
    """What the two share, or None if that has no area."""
    left, top = max(one[0], other[0]), max(one[1], other[1])
    right, bottom = min(one[2], other[2]), min(one[3], other[3])
    return (left, top, right, bottom) if left < right and top < bottom else None


def centred(box: Box, width: float, height: float) -> Box:
    """A box of that size, with the same centre."""
    x, y = (box[0] + box[2]) / 2, (box[1] + box[3]) / 2
    return x - width / 2, y - height / 2, x + width / 2, y + height / 2


def within(frame: Box, box: Box) -> Box:
    """From fractions of `frame` to fractions of the picture that holds the frame."""
    x, y, width, height = frame[0], frame[1], frame[2] - frame[0], frame[3] - frame[1]
    return x + box[0] * width, y + box[1] * height, x + box[2] * width, y + box[3] * height


def relative_to(frame: Box, box: Box) -> Box:
    """The reverse of `within`."""
    x, y, width, height = frame[0], frame[1], frame[2] - frame[0], frame[3] - frame[1]
    return (box[0] - x) / width, (box[1] - y) / height, (box[2] - x) / width, (box[3] - y) / height


def smallest_at(boxes: Mapping[str, Box], x: float, y: float) -> str | None:
    """The name of the smallest box that holds the point."""
    hits = [name for name, box in boxes.items() if contains(box, (x, y, x, y))]
    return min(hits, key=lambda name: area(boxes[name]), default=None)
