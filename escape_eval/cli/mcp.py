"""`escape mcp`."""

import dataclasses
from importlib.util import find_spec
from pathlib import Path
from typing import Annotated

from escape_eval.cli.players import RateFlag, player_label, usual_folder
from escape_eval.cli.terminal import note
from escape_eval.compare.ratings import plot_into_folder
from escape_eval.flags.declare import flag, given, with_flags
from escape_eval.flags.runs import EnvFlags, LevelFlags
from escape_eval.play.folder import Folder
from escape_eval.rating.climb import rated
from escape_eval.runs import RunConfig
from levels.errors import UserError

AGENT = "mcp"


@with_flags
def command(
    where: LevelFlags,
    env: EnvFlags,
    out: Annotated[Path | None, flag("The run's folder. [default: runs/mcp-LEVELS]", "DIR")] = None,
    episodes: Annotated[int | None, flag("Play the first N levels. [default: all]", "N")] = None,
    player: Annotated[str | None, flag("A name to tell this program's run by.", "NAME")] = None,
    hints: Annotated[bool, flag("Offer hints. They are counted.", None, "--hints")] = False,
    rate: RateFlag = False,
) -> None:
    """Serve rooms as tools to an agent program, over stdio. With no levels named, those of scenes.

    The program starts this command itself. The same command resumes, even in the middle of a room.
    """
    if not find_spec("mcp"):
        raise UserError('the MCP SDK is not installed: run `pip install ".[mcp]"` in the clone')
    from escape_eval.play.mcp_server import serve

    config = RunConfig(
        agent=AGENT,
        label=player_label(AGENT, player),
        source=where.source(suites=["scenes"]),
        hints=hints,
        calibration=None,
        **given(episodes=episodes, **dataclasses.asdict(env)),
    )
    config = rated(config) if rate else config
    out = (out or usual_folder(config)).expanduser().absolute()
    # Standard output belongs to the protocol, so all that is said goes to standard error.
    with Folder.opened(config, out) as folder:
        left = f"{folder.left} of {folder.summary.planned}"
        note(f"serving over stdio: {left} to play; each move is saved in {out}")
        serve(folder)
    if folder.rating:
        plot_into_folder(out, config.agent_label, folder.rating)
        note(str(folder.rating))
    note(f"{folder.summary.episodes} of {folder.summary.planned} episodes are saved in {out}")
