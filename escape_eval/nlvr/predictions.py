"""Predictions as the corpus's own scoring script reads them."""

import os
from collections.abc import Iterable
from pathlib import Path

from escape_eval.log import Episode
from escape_eval.nlvr.figures import prediction
from levels.errors import UserError
from levels.nlvr import ID_PREFIX

# The official script marks any other word wrong, as we do. Writing "false" would earn marks.
NO_ANSWER = "none"


def write_predictions(episodes: Iterable[Episode], path: str | os.PathLike[str]) -> int:
    """Write a line such as `dev-1572-0-0.png,true` for each finished image. Returns how many."""
    lines = sorted(
        f"{episode.level.removeprefix(ID_PREFIX)}.png,{prediction(episode) or NO_ANSWER}\n"
        for episode in episodes
        if episode.error is None and episode.level.startswith(ID_PREFIX)
    )
    if not lines:
        raise UserError("the run has no finished episode of the NLVR corpus")
    file = Path(path).expanduser()
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text("".join(lines), encoding="utf-8", newline="\n")
    return len(lines)
