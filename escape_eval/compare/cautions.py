"""What a reader must know before trusting a comparison."""

from collections.abc import Iterator, Sequence
from itertools import groupby, permutations

from escape_eval.compare.behaviour import promise_of
from escape_eval.compare.dials import mix_warnings
from escape_eval.compare.losses import ASSIST
from escape_eval.compare.names import levels_name
from escape_eval.compare.sheets import RunSheet

# Gaps between unparsed rates: one that always matters, and the least that can.
_WIDE_GAP, _LEAST_GAP = 0.05, 0.01


def cautions(sheets: Sequence[RunSheet], against: str | None = None) -> list[str]:
    found = [*_about_levels(sheets, against), *mix_warnings(sheets, against)]
    found += [line for sheet in sheets for line in _about_run(sheet)]
    if len(judges := {sheet.grades.judge for sheet in sheets if sheet.grades}) > 1:
        found.append(f"grades by different judges do not compare: {', '.join(sorted(judges))}")
    return found


def _about_levels(sheets: Sequence[RunSheet], against: str | None) -> Iterator[str]:
    sets = {name: list(same) for name, same in groupby(sheets, lambda sheet: sheet.names.levels)}
    contents = {
        name: [frozenset(result.fingerprint for result in sheet.finished) for sheet in members]
        for name, members in sets.items()
    }
    players = {frozenset(sheet.names.run for sheet in members) for members in sets.values()}
    # A grid in which several agents played every suite is what it seems.
    is_grid = len(players) == 1 and len(sheets) > len(sets)
    distinct = {levels for found in contents.values() for levels in found}
    apart_from_dial = {levels_name(sheet.run, against or ASSIST) for sheet in sheets}
    if len(apart_from_dial) > 1 and len(distinct) > 1 and not is_grid:
        yield (
            f"the runs used different levels ({'; '.join(sets)}), and scores on one set say "
            "little about scores on another"
        )
    for name, members in sets.items():
        yield from _about_unparsed(name, members)
    for name, found in contents.items():
        if len(set(found)) > 1 and not sets[name][0].run.config.rated:
            counts = ", ".join(
                f"{sheet.names.run} {len(levels)}"
                for sheet, levels in zip(sets[name], found, strict=True)
            )
            yield (
                f"the runs on {name} finished different levels ({counts}; "
                f"{len(frozenset.intersection(*found))} common to all), so compare them by their "
                "paired differences, which use common levels only"
            )


def _about_unparsed(levels: str, sheets: Sequence[RunSheet]) -> Iterator[str]:
    """An unparsed reply scores 0, so a wordy model can lose to a terse one on form alone."""
    rates = [
        (sheet.names.run, sheet.summary.unparsed_rate, sheet.summary.score or 0.0)
        for sheet in sheets
        if sheet.summary.unparsed_rate is not None
    ]
    for (_, rate, score), (_, other_rate, other_score) in permutations(rates, 2):
        gap, behind = round(rate - other_rate, 9), round(other_score - score, 9)
        if gap >= _WIDE_GAP or (gap >= _LEAST_GAP and 0 <= behind <= gap):
            listed = ", ".join(f"{name} {rate:.1%}" for name, rate, _ in rates)
            yield (
                f"the runs on {levels} have different unparsed rates ({listed}), so their scores "
                "also measure the form of the replies; `escape score --reader MODEL` reads those"
            )
            return


def _about_run(sheet: RunSheet) -> Iterator[str]:
    summary = sheet.summary
    if summary.errors:
        yield (
            f"{sheet.title}: {summary.errors} of {len(sheet.played)} episodes ended in an error "
            "and are in no score; the same `escape run` tries them again"
        )
    if len(sheet.played) < summary.planned:
        yield f"{sheet.title} is unfinished: {len(sheet.played)} of {summary.planned} episodes"
    notes = (summary.fallback_warning(), summary.reader_note(), *summary.spending_warnings())
    for warning in filter(None, notes):
        yield f"{sheet.title}: {warning}"
    if trained := sheet.run.record.trained_levels:
        yield f"{sheet.title}: its adapter was trained on {trained} of these levels"
    if sheet.grades and (misread := sheet.grades.misread_warning()):
        yield f"{sheet.title}: {misread}"
    if sheet.grades and sheet.grades.stale:
        yield f"{sheet.title} has changed since it was graded; run `escape grade` again"
    if summary.guarantee and not summary.guarantee.holds:
        yield f"{sheet.title} is {promise_of(sheet)}"
