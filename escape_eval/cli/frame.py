"""Find the command, run it, and turn each mistake into one line."""

import importlib
import os
import signal
import sys
import threading
import traceback
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Annotated, Any

import typer
from typer.core import TyperCommand, TyperGroup

from escape_eval.cli.terminal import complain, describe, warnings_shown

DISTRIBUTION = "escape-room-sim"
FAILED, MISTAKE, BUDGET_SPENT, INTERRUPTED, TERMINATED = 1, 2, 3, 130, 143

Table = Sequence[tuple[str, str, str]]


class _Terminated(KeyboardInterrupt):
    """SIGTERM, as a job scheduler sends it. Work is wound up as after Ctrl-C."""


@contextmanager
def _sigterm_raises() -> Iterator[None]:
    def stop(*_: object) -> None:
        raise _Terminated

    ours = threading.current_thread() is threading.main_thread()
    if ours := ours and signal.getsignal(signal.SIGTERM) is signal.SIG_DFL:
        signal.signal(signal.SIGTERM, stop)
    try:
        yield
    finally:
        if ours:
            signal.signal(signal.SIGTERM, signal.SIG_DFL)


def dispatch(table: Table, args: list[str]) -> int:
    with warnings_shown(), _sigterm_raises():
        try:
            with _group(table).make_context("escape", _complete(args) or ["--help"]) as context:
                context.command.invoke(context)
            sys.stdout.flush()
        except typer.Exit as done:
            return done.exit_code
        except _Terminated as stop:
            complain("stopped", describe(stop, "terminated"))
            return TERMINATED
        except (KeyboardInterrupt, typer.Abort) as stop:
            complain("stopped", describe(stop, "interrupted"))
            return INTERRUPTED
        except BrokenPipeError:
            # The reader has left, as `head` does. Python would complain again when it exits.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            return FAILED
        except Exception as error:
            return _report(error)
    return 0


def fail_if(errors: int, remedy: str = "the same command tries them again") -> None:
    if errors:
        complain("error", f"{errors} of the episodes failed; {remedy}")
        raise typer.Exit(FAILED)


def _complete(args: list[str]) -> list[str]:
    """typer has no option whose value can be left out, as that of `--ray [ADDRESS]` can."""
    return [
        "--ray=local" if arg == "--ray" and (after[:1] == "-" or after.endswith(".toml")) else arg
        for arg, after in zip(args, [*args[1:], "-"], strict=False)
    ]


def _report(error: Exception) -> int:
    if isinstance(error, typer.TyperException):
        context = getattr(error, "ctx", None)
        if context and getattr(context.command, "no_args_is_help", False) and _is_help(error):
            typer.echo(context.get_help())
            return 0
        where = context.command_path if context else "escape"
        complain("error", f"{error.format_message()} (see `{where} --help`)")
        return MISTAKE
    # Not sooner: a mistyped command gets here before the name `agents` is known to be ours.
    from pydantic import ValidationError

    from agents.backends.base import BudgetSpent, ModelError
    from levels.errors import UserError, explain

    if isinstance(error, BudgetSpent):
        complain("stopped", describe(error))
        return BUDGET_SPENT
    if os.environ.get("ESCAPE_DEBUG"):
        traceback.print_exception(error)
    if isinstance(error, UserError | ValidationError):
        text = explain(error) if isinstance(error, ValidationError) else str(error)
        complain("error", describe(error, text))
        return MISTAKE
    if isinstance(error, OSError) and error.strerror:
        text = f"{error.filename}: {error.strerror}" if error.filename else error.strerror
    elif isinstance(error, ModelError):
        text = str(error)
    else:
        text = f"{type(error).__name__}: {error} (ESCAPE_DEBUG=1 shows the traceback)"
    complain("error", describe(error, text))
    return FAILED


def _is_help(error: Exception) -> bool:
    # typer keeps this class private.
    return type(error).__name__ == "NoArgsIsHelpError"


def _group(table: Table) -> Any:
    class LazyGroup(TyperGroup):
        """Lists stand-ins, and imports only the command that is called."""

        def resolve_command(self, ctx: Any, args: list[str]) -> Any:
            name, _, rest = super().resolve_command(ctx, args)
            _refuse_clash()
            module = next(module for known, module, _ in table if known == name)
            return name, _load(module), rest

    app = typer.Typer(cls=LazyGroup, add_completion=False, rich_markup_mode=None)
    app.callback(context_settings={"help_option_names": ["-h", "--help"]})(_escape)
    group: Any = typer.main.get_command(app)
    for name, _, summary in table:
        group.add_command(TyperCommand(name, short_help=summary))
    return group


def _load(module_name: str) -> Any:
    module = importlib.import_module(f"escape_eval.cli.{module_name}")
    # Without markup, help shows square brackets as written, and rich is not imported for it.
    app = typer.Typer(add_completion=False, rich_markup_mode=None)
    if hasattr(module, "app"):
        app.add_typer(module.app, name=module_name)
        group: Any = typer.main.get_command(app)
        return group.commands[module_name]
    app.command()(module.command)
    return typer.main.get_command(app)


def _refuse_clash() -> None:
    from importlib import metadata

    try:
        metadata.distribution("openai-agents")
    except metadata.PackageNotFoundError:
        return
    complain(
        "error",
        f"openai-agents is installed here too, and both it and {DISTRIBUTION} have a package "
        f"called `agents`; install {DISTRIBUTION} in a virtual environment of its own",
    )
    raise typer.Exit(MISTAKE)


def _show_version(wanted: bool) -> None:
    if wanted:
        from importlib import metadata

        typer.echo(f"{DISTRIBUTION} {metadata.version(DISTRIBUTION)}")
        raise typer.Exit


def _escape(
    version: Annotated[
        bool,
        typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version."),
    ] = False,
) -> None:
    """Generated escape rooms for multimodal agents, with a conformal stop rule."""
