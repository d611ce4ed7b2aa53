"""Props and their targets: the catalogue, and the prop collection and prop usage tasks.

Each close-up holds one object, and all are drawn at one size. Objects that could suggest a second
pairing never share a room; that list of conflicts is model-labelled. A player who has seen all
close-ups but one can infer the last, which the evidence does not count as seeing it.

To add a pair, add it and its conflicts to the catalogue and two SVG files to levels/art/props, then
raise the version of each suite that uses props.
"""

__all__: list[str] = []
