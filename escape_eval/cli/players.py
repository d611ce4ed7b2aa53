"""What `escape play` and `escape mcp` share: runs whose player is outside this process."""

from pathlib import Path
from typing import Annotated

from escape_eval.flags.declare import flag
from escape_eval.runs import RunConfig
from escape_eval.runs.sweep import slug
from levels.errors import UserError

RateFlag = Annotated[
    bool, flag("Choose rungs as `escape rate` does, for 60 rooms or --episodes.", None, "--rate")
]


def player_label(agent: str, player: str | None) -> str | None:
    if player is not None and not (player.strip() and player.isprintable()):
        raise UserError(f"--player needs a printable name, not {player!r}")
    return player and f"{agent} {player.strip()}"


def usual_folder(config: RunConfig) -> Path:
    source = config.source
    parts = [config.agent_label, source.suite or Path(source.path or "").resolve().name]
    parts += [source.split] * (source.split != "test") + ["hints"] * config.hints
    parts += ["rated"] * config.rated
    return Path("runs") / "-".join(map(slug, parts))
