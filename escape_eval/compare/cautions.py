"""What a reader must know before trusting a comparison."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from escape_eval.compare.behaviour import promise_of
from escape_eval.compare.sheets import Sheet


def cautions(sheets: Sequence[Sheet]) -> list[str]:
    return [*_about_levels(sheets), *(line for sheet in sheets for line in _about_run(sheet))]


def _about_levels(sheets: Sequence[Sheet]) -> Iterator[str]:
    sets = {name: list(same) for name, same in groupby(sheets, lambda sheet: sheet.names.levels)}
    contents = {
        name: [frozenset(result.fingerprint for result in sheet.finished) for sheet in members]
        for name, members in sets.items()
    }
    players = {frozenset(sheet.names.run for sheet in members) for members in sets.values()}
    # A grid in which several agents played every suite is what it seems.
    is_grid = len(players) == 1 and len(sheets) > len(sets)
    distinct = {levels for found in contents.values() for levels in found}
    if len(sets) > 1 and len(distinct) > 1 and not is_grid:
        yield (
            f"the runs used different levels ({'; '.join(sets)}), and scores on one set say "
            "little about scores on another"
        )
    for name, found in contents.items():
        if len(set(found)) > 1:
            counts = ", ".join(
                f"{sheet.names.run} {len(levels)}"
                for sheet, levels in zip(sets[name], found, strict=True)
            )
            yield (
                f"the runs on {name} finished different levels ({counts}; "
                f"{len(frozenset.intersection(*found))} common to all), so compare them by their "
                "paired differences, which use common levels only"
            )


def _about_run(sheet: Sheet) -> Iterator[str]:
    summary = sheet.summary
    if summary.errors:
        yield (
            f"{sheet.title}: {summary.errors} of {len(sheet.played)} episodes ended in an error "
            "and are in no score; the same `escape run` tries them again"
        )
    if len(sheet.played) < summary.planned:
        yield f"{sheet.title} is unfinished: {len(sheet.played)} of {summary.planned} episodes"
    if summary.guarantee and not summary.guarantee.holds:
        yield f"{sheet.title} is {promise_of(sheet)}"
