"""Runs' summaries as text."""

from collections.abc import Iterator, Mapping
from pathlib import Path

from agents.backends.price import money
from escape_eval.nlvr import sentence_figures
from escape_eval.nlvr.text import figures_text
from escape_eval.runs import Figures, Summary, read_runs
from escape_eval.text import aligned, one_line

_HEADER = ("episodes", "errors", "score", "strict", "looks", "unparsed", "looks/fewest")


def number(value: float | None, digits: int = 3) -> str:
    return "-" if value is None else f"{value:.{digits}f}"


def summaries_text(summaries: Mapping[str, Summary]) -> str:
    """One run by task, or a grid by run."""
    if len(summaries) == 1:
        return summary_text(*summaries.values())
    noted = ([one_line(name), *remarks(summary)] for name, summary in summaries.items())
    return "\n\n".join([_table("run", summaries), *("\n".join(n) for n in noted if n[1:])])


def played_text(summaries: Mapping[str, Summary], folder: Path) -> str:
    sentences = any("true_false" in summary.tasks for summary in summaries.values())
    return summaries_text(summaries) + (f"\n{sentences_text(folder)}" if sentences else "")


def summary_text(summary: Summary) -> str:
    tasks = summary.tasks
    table = _table("task", tasks if len(tasks) == 1 else {**tasks, "all": summary})
    return "\n".join([table, *remarks(summary)])


def _table(title: str, rows: Mapping[str, Figures]) -> str:
    return aligned([(title, *_HEADER), *((name, *_cells(row)) for name, row in rows.items())])


def remarks(summary: Summary) -> list[str]:
    """The figures that only some runs have."""
    lines = (
        _rooms_line(summary),
        stop_rule_line(summary),
        *_help_lines(summary),
        _cost_line(summary),
    )
    return [line for line in lines if line]


def _cost_line(summary: Summary) -> str | None:
    play, calibration = summary.spending, summary.calibration_spending
    if play is None or play.cost is None:
        return None
    line = f"Cost: {money(play.cost)}"
    if summary.mean_cost is not None:
        line += f", or {money(summary.mean_cost)} an episode"
    if play.provider_cost not in (None, play.cost):
        line += f" (the provider says {money(play.provider_cost or 0)} in all)"
    if calibration and calibration.cost is not None:
        line += f". Calibration: {money(calibration.cost)} more, for {calibration.episodes} rooms"
    return f"{line}. Replies from the reply cache count as if paid for."


def _help_lines(summary: Summary) -> Iterator[str]:
    """Whatever stands between the model's first reply and the score."""
    if summary.reasks:
        yield f"Asked again for the final answer: {summary.reasks} replies."
    if summary.unreadable_actions:
        yield f"Steps lost to actions that could not be read: {summary.unreadable_actions}."
    if note := summary.reader_note():
        yield f"Reader: {one_line(note)}."
    if summary.fallbacks:
        counts = ", ".join(f"{kind} {count}" for kind, count in summary.fallbacks.items())
        yield f"Fallbacks: {one_line(counts)}."


def sentences_text(folder: Path) -> str:
    """NLVR's figures for each run in the folder that has them, each after an empty line."""
    runs, parts = read_runs(folder), []
    for run in runs:
        if figures := sentence_figures(run.episodes()):
            name = f"{one_line(run.folder.name)}\n" if len(runs) > 1 else ""
            parts.append(f"\n{name}{figures_text(figures)}")
    return "\n".join(parts)


def stop_rule_line(summary: Summary) -> str | None:
    """The bound never appears without the errors that it does not cover."""
    promise = summary.guarantee
    if promise is None or not summary.episodes:
        return None
    claim = (
        f"Guaranteed: {promise.claim}."
        if promise.holds
        else f"Not guaranteed: {one_line('; '.join(promise.caveats))}."
    )
    if summary.gave_up:
        claim = f"Given up: {summary.gave_up}.\n{claim}"
    if summary.rooms:
        return (
            f"Rooms with a wrong commit: {summary.wrong_commits} of {summary.episodes}, and of "
            f"{summary.commits} with any commit. Rooms with a forced answer: {summary.forced}, "
            f"of which {summary.forced_errors} with a wrong one.\n{claim}"
        )
    return (
        f"Wrong commits: {summary.wrong_commits} of {summary.episodes} episodes. "
        f"P(wrong | commit): {number(summary.wrong_given_commit)} over {summary.commits} commits. "
        f"Forced answers: {summary.forced}, of which {summary.forced_errors} wrong.\n{claim}"
    )


def _rooms_line(summary: Summary) -> str | None:
    if (rooms := summary.rooms) is None:
        return None
    return (
        f"Escaped: {rooms.escape_rate:.1%}. Locks opened: {rooms.locks_opened:.1%}. "
        f"Steps over the shortest: {number(rooms.step_ratio, 2)}. "
        f"In a room: {rooms.mean_steps:.1f} steps, {rooms.wrong_attempts:.1f} wrong attempts, "
        f"{rooms.repeated_actions:.1f} repeated actions, {rooms.hints:.1f} hints."
    )


def _cells(row: Figures) -> list[str]:
    means = [number(row.score), number(row.strict), number(row.mean_looks, 2)]
    rates = [number(row.unparsed_rate), number(row.look_ratio, 2)]
    return [str(row.episodes), str(row.errors), *means, *rates]
