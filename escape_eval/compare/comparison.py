"""All the tables of a comparison, and the checks on what was asked for."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from numbers import Real
from pathlib import Path

from escape_eval.compare import behaviour, protocols, scores
from escape_eval.compare.cautions import cautions
from escape_eval.compare.costs import costs_table
from escape_eval.compare.dials import dial_table
from escape_eval.compare.losses import losses_table
from escape_eval.compare.pairs import find_pairs, pairs_table, power_table
from escape_eval.compare.ratings import ratings, ratings_table
from escape_eval.compare.sheets import RunSheet, read_sheets
from escape_eval.compare.table import Table
from escape_eval.rating import Rating
from escape_eval.store.reader import Runs, as_runs
from levels.errors import UserError

TABLES = (
    *("ratings", "scores", "grid", "groups", "dial", "pairs", "power", "stop", "costs"),
    *("losses", "looks", "outcomes", "diagnoses", "variants", "rooms", "sentences", "grades"),
)
DETECT = 0.05


@dataclass(frozen=True)
class Comparison:
    tables: dict[str, Table]
    """Those that have a row."""
    warnings: list[str]
    ratings: list[tuple[str, Rating]] = field(default_factory=list)
    """Of the runs that are ratings, with their titles."""

    def select(self, names: Sequence[str] | None) -> list[Table]:
        """A table that these runs do not have is left out."""
        names = [names] if isinstance(names, str) else names
        check_tables(names or ())
        return [self.tables[n] for n in dict.fromkeys(names or self.tables) if n in self.tables]


def compare(
    runs: Runs,
    *,
    by: str = "task",
    metric: str = "score",
    baseline: str | None = None,
    detect: float = DETECT,
    test_groups: bool = False,
    against: str | None = None,
) -> Comparison:
    """`by` is a tag, or several with commas. `baseline` is a run's name, agent or folder.

    `against` is a dial, along which the table `dial` lines up the runs that differ in it.
    """
    if not all(isinstance(name, str) for name in (by, metric, against or "")):
        raise UserError('by, metric and against must be text, as in by="task,theme"')
    if metric not in scores.METRICS:
        raise UserError(f"unknown metric {metric!r}; choose {', '.join(scores.METRICS)}")
    if not isinstance(detect, Real):
        raise UserError(f"detect must be a number, not {detect!r}")
    if not 0.001 <= detect < 1:
        raise UserError(f"a difference to detect is 0.1 to under 100 points, not {100 * detect:g}")
    sheets = read_sheets(as_runs(runs))
    return compare_sheets(sheets, by, metric, baseline, detect, test_groups, against)


def compare_sheets(
    sheets: Sequence[RunSheet],
    by: str = "task",
    metric: str = "score",
    baseline: str | None = None,
    detect: float = DETECT,
    test_groups: bool = False,
    against: str | None = None,
) -> Comparison:
    if not any(sheet.played for sheet in sheets):
        raise UserError("no episode has been played in these runs yet")
    tags = _tags(sheets, by)
    if against is not None and len(_tags(sheets, against)) > 1:
        raise UserError(f"a score goes against one dial, not {against!r}")
    pairs = find_pairs(sheets, [] if baseline is None else _baselines(sheets, baseline))
    paired = {sheet.title for pair in pairs for sheet in (pair.run, pair.other)}
    rated = ratings(sheets)
    tables = [
        ratings_table(rated),
        scores.scores_table(sheets),
        scores.grid_table(sheets, tags, metric),
        scores.groups_table(sheets, tags),
        *([dial_table(sheets, against, metric)] if against else []),
        pairs_table(pairs, metric, detect, tags if test_groups else ()),
        power_table([sheet for sheet in sheets if sheet.title not in paired], metric, detect),
        behaviour.stop_table(sheets),
        costs_table(sheets),
        losses_table(sheets, metric),
        behaviour.looks_table(sheets),
        behaviour.outcomes_table(sheets),
        behaviour.diagnoses_table(sheets),
        behaviour.variants_table(sheets),
        protocols.rooms_table(sheets, tags),
        protocols.sentences_table(sheets),
        protocols.grades_table(sheets),
    ]
    found = {table.name: table for table in tables if table.rows}
    return Comparison(found, cautions(sheets, against), [(s.title, each) for s, each in rated])


def check_tables(names: Sequence[str]) -> None:
    if unknown := [name for name in names if name not in TABLES]:
        raise UserError(f"unknown table {unknown[0]!r}; choose {', '.join(TABLES)}")


def known_tags(sheets: Sequence[RunSheet]) -> dict[str, set[str]]:
    """Each tag's values, with the task first."""
    tags: dict[str, set[str]] = {"task": set()}
    for result in (result for sheet in sheets for result in sheet.played):
        for tag, value in result.tags.items():
            tags.setdefault(tag, set()).add(value)
    return tags


def _tags(sheets: Sequence[RunSheet], by: str) -> list[str]:
    known = known_tags(sheets)
    tags = [by] if by in known else [tag.strip() for tag in by.split(",")]
    if unknown := [tag for tag in tags if tag not in known]:
        raise UserError(f"no level has the tag {unknown[0]!r}; choose {', '.join(known)}")
    return tags


def _baselines(sheets: Sequence[RunSheet], name: str) -> list[RunSheet]:
    folder = Path(name).expanduser().resolve()
    found = [s for s in sheets if name == s.names.run or s.run.folder.resolve() == folder]
    found = found or [s for s in sheets if name in (s.names.agent, s.run.config.agent)]
    if not found:
        names = "; ".join(dict.fromkeys(sheet.names.run for sheet in sheets))
        raise UserError(f"the baseline {name!r} is not among these runs: {names}")
    return found


def worth_reading(comparison: Comparison) -> list[str]:
    """Leave out the tables that would only repeat another."""
    tables = comparison.tables
    runs = len(tables["scores"].rows)
    widest = max(len(row) for row in tables["grid"].rows)
    several_groups = len(tables["groups"].rows) > runs
    # A grid is the shorter of the two, until it has more columns than fit a page.
    use_grid = runs > 1 and widest <= 15
    skipped = {"groups" if use_grid else "grid"} if several_groups else {"grid", "groups"}
    return [name for name in tables if name not in skipped]
