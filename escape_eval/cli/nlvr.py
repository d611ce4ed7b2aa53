"""`escape nlvr`: the figures of a run, its predictions, and choosing a prompt."""

from pathlib import Path
from typing import Annotated

import typer

from escape_eval.cli.frame import fail_if
from escape_eval.cli.terminal import complain, note, say
from escape_eval.flags.declare import flag, given, with_flags
from escape_eval.flags.runs import CellFlags, WorkFlags
from escape_eval.nlvr import write_predictions
from escape_eval.nlvr.selection import CANDIDATES, DEFAULT_SAMPLE, SCORED_FOLDER, select_prompt
from escape_eval.runs import read_run
from escape_eval.summaries import sentences_text
from escape_eval.text import one_line
from levels.errors import LevelError, UserError

app = typer.Typer(help="NLVR: figures, predictions, and choosing a prompt.", no_args_is_help=True)


@app.command()
def show(folder: Annotated[Path, typer.Argument(help="Runs or a grid.", metavar="DIR")]) -> None:
    """Show accuracy, consistency and the four counts, for Tower and Scatter."""
    if not (text := sentences_text(folder)):
        raise UserError(f"{folder} has no finished episode of NLVR or of the sentences suite")
    say(text)


@app.command()
def export(
    folder: Annotated[Path, typer.Argument(help="A run on the corpus.", metavar="DIR")],
    out: Annotated[Path | None, flag("[default: DIR/predictions.csv]", "FILE.csv")] = None,
) -> None:
    """Write the predictions in the CSV form that the official script scores."""
    run = read_run(folder)
    out = out or run.folder / "predictions.csv"
    if out.suffix.lower() != ".csv":
        raise UserError(f"--out must end in .csv, not {out}")
    written = write_predictions(run.episodes(), out)
    say(f"Wrote {written:,} predictions to {one_line(out)}")
    try:
        total = len(run.config.open_levels())
    except LevelError:
        note("the split has moved, so it is not known whether any prediction is missing")
        return
    if written < total:
        complain("warning", f"the official script gives no score without all {total:,}")


@app.command()
@with_flags
def select(
    out: Annotated[Path, flag("A folder for the sample's runs and the scored one.", "DIR")],
    cell: CellFlags,
    work: WorkFlags,
    candidates: Annotated[
        Path, flag("A prompts file whose `answer` lists them. [default: our eight]", "FILE")
    ] = CANDIDATES,
    style: Annotated[
        list[str] | None, flag("Try each in this style: direct, steps, diacot.", "NAME")
    ] = None,
    sample: Annotated[
        int, typer.Option(min=1, help="Images to try each on.", metavar="N")
    ] = DEFAULT_SAMPLE,
    sample_from: Annotated[
        str | None, flag("Sample another split, and score all of this one.", "SPLIT_FOLDER")
    ] = None,
    episodes: Annotated[
        int | None, flag("Score the first N images, in whole groups. [default: all]", "N")
    ] = None,
) -> None:
    """Choose the best prompt on a sample, then score it on other groups. Repeat it to resume."""
    cell.where.refuse_idle_split()
    config = cell.config(agents=["multi-image"], **given(episodes=episodes))
    out = out.expanduser()
    with work.resources() as resources:
        chosen = select_prompt(
            config,
            out,
            resources,
            candidates=candidates,
            styles=style or (),
            sample=sample,
            sample_from=sample_from,
            progress=True,
        )
    say(f"Accuracy on the sample of {chosen.sample} images, none of whose groups is scored:")
    for each in chosen.candidates:
        mark = "*" if each is chosen.best else " "
        say(f"{mark} {100 * each.accuracy:5.1f}  {each.style:6}  {one_line(each.prompt)}")
    say(f"\nScored with {one_line(chosen.best.file)}:")
    say(sentences_text(out / SCORED_FOLDER))
    note(f"saved in {out / SCORED_FOLDER}")
    fail_if(chosen.scored.errors)
