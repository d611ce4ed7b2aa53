"""`escape export`."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from escape_eval.batch.resources import MAX_WORKERS
from escape_eval.cli.terminal import say
from escape_eval.export.launch import demonstrations, export, logged_episodes
from escape_eval.export.rows import SEARCHER
from escape_eval.flags.declare import flag, given, with_flags
from escape_eval.flags.runs import EnvFlags, LevelFlags
from escape_eval.runs import RunConfig, read_run
from levels.errors import UserError

_DEMONSTRATIONS = 1000


@with_flags
def command(
    *,
    run: Annotated[
        Path | None, typer.Argument(help="A run. [default: the searcher plays]", metavar="RUN")
    ] = None,
    out: Annotated[Path, flag("The data set's folder.", "DIR")],
    where: LevelFlags,
    episodes: Annotated[
        int | None, flag("The first N. [default: 1000 of a suite, else all]", "N")
    ] = None,
    env: EnvFlags,
    successful: Annotated[
        bool, flag("Of a run, only the episodes that escaped.", None, "--successful")
    ] = False,
    tools: Annotated[
        bool,
        flag("Actions as tool calls, or in text. [default: tools]", None, "--tools/--no-tools"),
    ] = True,
    allow_test: Annotated[
        bool, flag("Export test and calibration rooms too.", None, "--allow-test")
    ] = False,
    ray: Annotated[
        str | None, flag("Use Ray: on this machine, or at an address.", "[ADDRESS]")
    ] = None,
    workers: Annotated[int | None, flag("On Ray: rooms at once. [default: its CPUs]", "N")] = None,
) -> None:
    """Write the searcher's demonstrations, or a run, as conversations to train on.

    With no levels named, the train split of scenes. The same command resumes.
    """
    if workers is not None and not (ray and 1 <= workers <= MAX_WORKERS):
        raise UserError(f"--workers is for --ray, and from 1 to {MAX_WORKERS}")
    if episodes is not None and episodes < 1:
        raise UserError(f"--episodes must be at least 1, not {episodes}")
    if run is None:
        source = where.source(suites=["scenes"], split="train")
        count = episodes or (_DEMONSTRATIONS if source.suite else None)
        settings = given(episodes=count, **asdict(env))
        selection = demonstrations(RunConfig(agent=SEARCHER, source=source, **settings))
    elif named := given(**asdict(where), **asdict(env)):
        raise UserError(f"a run is exported as played; leave out --{min(named).replace('_', '-')}")
    else:
        selection = logged_episodes(read_run(run), successful, episodes)
    out = out.expanduser()
    record = export(selection, out, tools=tools, allow_test=allow_test, ray=ray, workers=workers)
    rows = sum(record.rows)
    if not rows:
        raise UserError("the searcher escaped from no room; check --max-steps and --zoom")
    say(f"{rows} conversations are in {out}.")
    if rows < record.episodes:
        say(f"{record.episodes - rows} rooms are left out: the searcher did not escape from them.")
    say(f"Next: datasets.load_dataset({str(out)!r}, split='train')")
