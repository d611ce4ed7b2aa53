"""`escape play`."""

import os
import shlex
import sys
import threading
import webbrowser
from contextlib import suppress
from pathlib import Path
from typing import Annotated

from escape_eval.cli.players import RateFlag, player_label, usual_folder
from escape_eval.cli.terminal import note, say
from escape_eval.compare.ratings import plot_into_folder
from escape_eval.flags.declare import flag, given, with_flags
from escape_eval.flags.runs import LevelFlags
from escape_eval.play.defaults import with_usual_zoom
from escape_eval.play.folder import AGENT, Folder
from escape_eval.play.game import Game
from escape_eval.play.server import USUAL_PORT, address, listen, make_server
from escape_eval.rating.climb import rated
from escape_eval.runs import RunConfig
from escape_eval.summaries import summary_text
from levels.errors import UserError


@with_flags
def command(
    where: LevelFlags,
    out: Annotated[
        Path | None, flag("The run's folder. [default: runs/human-LEVELS]", "DIR")
    ] = None,
    episodes: Annotated[int | None, flag("Play the first N levels. [default: all]", "N")] = None,
    player: Annotated[str | None, flag("A name to tell this person's run by.", "NAME")] = None,
    hints: Annotated[bool, flag("Offer hints. They are counted.", None, "--hints")] = False,
    zoom: Annotated[
        bool | None,
        flag("Offer zoom. [default: in scenes, and for large pictures]", None, "--zoom/--no-zoom"),
    ] = None,
    image_size: Annotated[
        int | None, flag("The side of each view. [default: 512]", "PIXELS")
    ] = None,
    max_steps: Annotated[
        int | None, flag("The step limit. [default: set by the room's size]", "N")
    ] = None,
    port: Annotated[
        int | None, flag(f"0 takes any free one. [default: {USUAL_PORT} if it is free]", "N")
    ] = None,
    no_browser: Annotated[bool, flag("Only print the address.", None, "--no-browser")] = False,
    rate: RateFlag = False,
) -> None:
    """Play in a browser, and log a human baseline. With no levels named, the suite is rooms.

    Stop with Ctrl-C at any time. The same command resumes, even in the middle of a room.
    """
    if port is not None and not 0 <= port <= 65535:
        raise UserError(f"--port must be 0 to 65535, not {port}")
    config = RunConfig(
        agent=AGENT,
        label=player_label(AGENT, player),
        source=where.source(suites=["scenes" if rate else "rooms"]),
        hints=hints,
        calibration=None,
        **given(episodes=episodes, image_size=image_size, max_steps=max_steps, zoom=zoom),
    )
    config = rated(config) if rate else config
    out = (out or usual_folder(config)).expanduser()
    config = with_usual_zoom(config, out)
    with listen(port) as listener, Folder.opened(config, out) as folder:
        game = Game(folder)
        if folder.waiting:
            # Ctrl-C is the usual way to end.
            with suppress(KeyboardInterrupt):
                server = make_server(game, listener)
                say(f"Play at {address(listener)}")
                left = f"{folder.left} of {folder.summary.planned}"
                note(f"{left} to play; each move is saved in {out}; Ctrl-C stops")
                if not no_browser:
                    _open_browser(address(listener))
                server.run([listener])
    if folder.summary.episodes:
        say(summary_text(folder.summary))
    if folder.rating:
        plot_into_folder(out, config.agent_label, folder.rating)
        say(str(folder.rating))
    if folder.summary.complete:
        note(f"all is played; `escape report {shlex.quote(str(out))}` replays it")
    else:
        note(f"saved in {out}; the same command resumes")


def _open_browser(url: str) -> None:
    # With no display, `webbrowser` would start a text browser in this very terminal.
    display = sys.platform in ("darwin", "win32") or {"DISPLAY", "WAYLAND_DISPLAY"} & {*os.environ}
    if display and sys.stdout.isatty():
        threading.Thread(target=webbrowser.open, args=[url], daemon=True).start()
