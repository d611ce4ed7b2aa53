from functools import cache

from levels.props.build import build_level
from levels.suite import Draw

TASKS = ("prop_collection", "prop_usage")


def room(task, index=0, **dials):
    return build_level(Draw("props", 1, "train", index), task, **dials)


@cache
def thousand_rooms(task):
    return [room(task, index) for index in range(1000)]
