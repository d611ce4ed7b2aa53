"""`escape levels`: export, draw and check levels."""

import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Literal

import typer
from rich.console import Console
from rich.progress import track

from escape_eval.cli.terminal import say
from escape_eval.text import one_line
from levels.errors import UserError
from levels.picture import DEFAULT_SIZE
from levels.schema import Level
from levels.suite import Split, load_suite, suite_names

app = typer.Typer(help="Export, draw and check levels.", no_args_is_help=True)

_SUITE_HELP = f"One of {', '.join(suite_names())}. Dials may follow: cpvqa,clues=2."
Suite = Annotated[str | None, typer.Option(help=_SUITE_HELP)]
Files = Annotated[
    Path | None, typer.Option("--levels", help="A level folder, a folder of them, or a table.")
]
Columns = Annotated[
    str | None, typer.Option(help="A table's own column names: question=prompt,images=path.")
]
SplitName = Annotated[Split, typer.Option(help="The suite's split.")]


@app.command()
def generate(
    suite: Annotated[str, typer.Option(help=_SUITE_HELP)],
    out: Annotated[Path, typer.Option(help="A new or empty folder.")],
    split: SplitName = "test",
    count: Annotated[
        int | None, typer.Option(min=1, help="How many levels.", show_default="the whole split")
    ] = None,
    layout: Annotated[
        Literal["folders", "imagefolder"],
        typer.Option("--format", help="imagefolder is for Hugging Face datasets."),
    ] = "folders",
    image_size: Annotated[int, typer.Option(min=64, max=2048, help="In pixels.")] = DEFAULT_SIZE,
) -> None:
    """Write a suite's levels as pictures and level files."""
    from levels.files.export import export_folders, export_imagefolder

    levels = load_suite(suite, split, count)
    shown = track(levels, "Drawing", console=Console(stderr=True), disable=not sys.stderr.isatty())
    if layout == "folders":
        export_folders(shown, out, image_size)
    else:
        export_imagefolder(shown, out, split, image_size)
    say(f"Wrote {_counted(len(levels), 'level')} to {out}")


@app.command()
def show(
    suite: Suite = None,
    files: Files = None,
    columns: Columns = None,
    split: SplitName = "test",
    out: Annotated[Path, typer.Option(help="A .png, .jpg or .webp file.")] = Path("levels.png"),
    start: Annotated[int, typer.Option(min=0, help="The index of the first level.")] = 0,
    count: Annotated[int, typer.Option(min=1, max=200, help="How many levels.")] = 4,
    image_size: Annotated[int, typer.Option(min=64, max=1024, help="Of each view.")] = 256,
    answers: Annotated[bool, typer.Option("--answers", help="Print the answers too.")] = False,
) -> None:
    """Draw a contact sheet of levels."""
    from levels.files.sheet import contact_sheet

    if out.suffix.lower() not in (".png", ".jpg", ".jpeg", ".webp"):
        raise UserError(f"--out must end in .png, .jpg or .webp, not {out}")
    own = _own_levels(suite, files, columns)
    levels = load_suite(suite or "", split, start + count) if own is None else own
    if start >= len(levels):
        raise UserError(f"--start {start} is past the last level, which is {len(levels) - 1}")
    chosen = levels[start : start + count]
    sheet = contact_sheet(chosen, image_size, answers=answers)
    out.parent.mkdir(parents=True, exist_ok=True)
    sheet.save(out, quality=90)
    say(f"Drew {_counted(len(chosen), 'level')} in {out}")


@app.command()
def check(
    suite: Suite = None,
    files: Files = None,
    columns: Columns = None,
    seeds: Annotated[int, typer.Option(min=1, help="Levels solved for each mechanism.")] = 1000,
    drawn: Annotated[int, typer.Option(min=0, help="How many of them are also drawn.")] = 20,
) -> None:
    """Check that a suite is fair, or that your own levels can be read and won."""
    own = _own_levels(suite, files, columns)
    if not (_check_suite(suite or "", seeds, drawn) if own is None else _check_files(own)):
        raise typer.Exit(1)


def _own_levels(
    suite: str | None, files: Path | None, columns: str | None
) -> Sequence[Level] | None:
    from levels.files.columns import parse_columns
    from levels.loading import load_levels

    if (suite is None) == (files is None):
        raise UserError("give either --suite NAME or --levels PATH")
    if columns and files is None:
        raise UserError("--columns applies to a table given with --levels")
    return None if files is None else load_levels(files, parse_columns(columns or ""))


def _check_suite(suite: str, seeds: int, drawn: int) -> bool:
    from escape_env.room_checks import check_rooms
    from levels.validity import check_suite

    levels = load_suite(suite, "train", seeds)
    if levels.suite.name == "rooms":
        report = check_rooms(levels, drawn)
    elif levels.suite.name == "scenes":
        from escape_env.scene_checks import check_scenes

        report = check_scenes(levels, drawn)
    else:
        report = check_suite(suite, seeds=seeds, drawn=drawn)
    for group in dict.fromkeys(finding.group for finding in report.findings):
        findings = [finding for finding in report.findings if finding.group == group]
        say(f"{group}: " + ", ".join(f"{f.check} ({f.tested:,})" for f in findings if f.passed))
        for f in findings:
            if not f.passed:
                say(f"  FAILED {f.check}, {f.failures:,} of {f.tested:,}: {one_line(f.detail)}")
    failed = sum(not finding.passed for finding in report.findings)
    say(f"{suite}: {_counted(len(report.findings), 'check')}, {failed} failed")
    return report.passed


def _check_files(levels: Sequence[Level]) -> bool:
    from escape_eval.level_checks import level_problems

    found = 0
    for problem in level_problems(levels):
        say(one_line(problem))
        found += 1
    say(f"{_counted(len(levels), 'level')}, {_counted(found, 'problem')}")
    return not found


def _counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
