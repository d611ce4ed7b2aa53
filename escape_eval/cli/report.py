"""`escape report`."""

from pathlib import Path
from typing import Annotated

import typer

from escape_eval.calibration import AuditReport
from escape_eval.cli.terminal import say
from escape_eval.flags.declare import flag, given
from escape_eval.flags.models import PriceFlag
from escape_eval.report import write_gif, write_report
from escape_eval.runs import read_runs
from escape_eval.runs.prices import Prices
from escape_eval.store.files import load
from escape_eval.text import one_line
from levels.errors import UserError

AUDIT_FILE = "audit.json"


def command(
    folders: Annotated[list[Path], typer.Argument(help="Runs or grids.", metavar="DIR...")],
    out: Annotated[Path | None, flag("[default: report.html]", "FILE")] = None,
    title: Annotated[str | None, flag("The page's heading.", "TEXT")] = None,
    baseline: Annotated[
        str | None, flag("Test the others against this run, agent or folder only.", "NAME")
    ] = None,
    audit: Annotated[
        list[Path] | None, flag("Plot this result of `escape audit`; repeatable.", "PATH")
    ] = None,
    levels: Annotated[
        list[Path] | None, flag("Where level files are now, if they moved; repeatable.", "PATH")
    ] = None,
    pictures_mb: Annotated[
        float | None, flag("Megabytes of pictures at most. [default: 40]", "MB")
    ] = None,
    gif: Annotated[Path | None, flag("Write one episode as a GIF, and no page.", "FILE")] = None,
    episode: Annotated[
        int | None, flag("For --gif: its number in the report. [default: the first]", "N")
    ] = None,
    price: PriceFlag = None,
) -> None:
    """Write one offline HTML file with scores, plots and a replay of every episode."""
    options = given(title=title, baseline=baseline, pictures_mb=pictures_mb)
    if gif and (unused := options | given(out=out, audit=audit or None)):
        raise UserError(f"--{min(unused).replace('_', '-')} does not go with --gif")
    if episode is not None and not gif:
        raise UserError("--episode chooses the episode for --gif FILE")
    if lost := [path for path in levels or () if not path.expanduser().exists()]:
        raise UserError(f"{lost[0]}: no such file or folder")
    runs = Prices(price).on_runs(read_runs(*folders))
    if gif:
        if len(runs) > 1:
            raise UserError(f"a GIF is of one run, not {len(runs)}; name one, as {runs[0].folder}")
        file = write_gif(runs[0], episode, gif, levels=levels or ())
    else:
        audits = [_read_audit(path.expanduser()) for path in audit or ()]
        file = write_report(
            runs, out or "report.html", audits=audits, levels=levels or (), **options
        )
    say(f"Wrote {one_line(file)} ({file.stat().st_size / 1e6:.1f} MB).")


def _read_audit(path: Path) -> AuditReport:
    file = path / AUDIT_FILE if path.is_dir() else path
    if not file.is_file():
        raise UserError(f"there is no {file}; `escape audit RECORDING --out DIR` writes it")
    return load(AuditReport, file)
