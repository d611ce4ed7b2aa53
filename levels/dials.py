"""Dials with several values, which stand for a suite with each of them."""

import itertools
import math
import re
from contextlib import suppress

from levels.errors import LevelError
from levels.suite import load_suite

MAX_SETTINGS = 1000


def expand_dials(written: str) -> list[str]:
    """Every combination that `cpvqa,clues=1..4,theme=ship+study` or `cpvqa,clues=1,3` names."""
    if not re.search(r"=.*(\.\.|[+|]|,[^=]*(,|$))", written):
        return [written]
    with suppress(LevelError):
        # A dial of a user's own suite may take such a text as one value.
        load_suite(written)
        return [written]
    name, *parts = (part.strip() for part in written.split(","))
    dials: dict[str, list[str]] = {}
    dial = ""
    for part in parts:
        if "=" in part:
            dial, part = (side.strip() for side in part.split("=", 1))
            if dial in dials:
                raise LevelError(f"suite {name}: the dial {dial} is given twice")
        if not dial:
            raise LevelError(f"suite {name}: write each dial as name=value, not {part!r}")
        for value in re.split(r"[+|]", part.strip("[]{}")):
            dials.setdefault(dial, []).extend(_values(value.strip(), f"suite {name}: {dial}"))
    settings = [[f"{dial}={v}" for v in dict.fromkeys(values)] for dial, values in dials.items()]
    if math.prod(map(len, settings)) > MAX_SETTINGS:
        raise LevelError(f"suite {name}: the dials make over {MAX_SETTINGS:,} combinations")
    return [",".join([name, *chosen]) for chosen in itertools.product(*settings)]


def _values(written: str, where: str) -> list[str]:
    if ".." not in written:
        return [written]
    ends = re.fullmatch(r"(-?[0-9]{1,18}) *\.\. *(-?[0-9]{1,18})", written)
    if not ends or int(ends[1]) > int(ends[2]):
        raise LevelError(f"{where}: write a range as two whole numbers, low..high, not {written!r}")
    if int(ends[2]) - int(ends[1]) >= MAX_SETTINGS:
        raise LevelError(f"{where}: {written} is over the limit of {MAX_SETTINGS:,} values")
    return [str(value) for value in range(int(ends[1]), int(ends[2]) + 1)]
