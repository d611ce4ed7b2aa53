"""Scores along a dial, and whether the dial is all that changed."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from escape_eval.compare.names import levels_name
from escape_eval.compare.scores import INTERVALS, METRICS, UNTAGGED, grouped
from escape_eval.compare.sheets import RUN_COLUMNS, RunSheet, ScoredEpisode, estimate
from escape_eval.compare.table import Column, Row, Table

_MECHANISM = "mechanism"
_SIGNIFICANCE = 0.01


def dial_table(sheets: Sequence[RunSheet], dial: str, metric: str) -> Table:
    rows: list[Row] = [
        {
            "run": run,
            "levels": levels,
            "value": value,
            metric: estimate(episodes, metric),
            "episodes": len(episodes),
        }
        for (run, levels), finished in _series(sheets, dial).items()
        for value, episodes in grouped(finished, [dial]).items()
    ]
    columns = [
        *RUN_COLUMNS,
        Column("value", dial),
        Column(metric, f"{metric} %", "percent"),
        Column("episodes", "episodes", "count"),
    ]
    return Table("dial", f"{METRICS[metric]} against {dial}", columns, rows, INTERVALS)


def mix_warnings(sheets: Sequence[RunSheet], against: str | None) -> Iterator[str]:
    """For `against`, and for each dial in which the runs of one agent were set to differ."""
    turned = [dial for sheet in sheets for dial in sheet.run.record.set_dials]
    for dial in dict.fromkeys([*filter(None, [against]), *turned]):
        warned = set()
        for (run, levels), finished in _series(sheets, dial).items():
            settings = {
                str(sheet.run.record.set_dials.get(dial))
                for sheet in sheets
                if (sheet.names.run, levels_name(sheet.run, dial)) == (run, levels)
            }
            if dial == _MECHANISM or levels in warned or (dial != against and len(settings) < 2):
                continue
            if _changes_mix(groups := grouped(finished, [dial])):
                warned.add(levels)
                mixes = {value: set(map(_mechanism, each)) for value, each in groups.items()}
                counts = ", ".join(f"{len(mix)} at {dial}={value}" for value, mix in mixes.items())
                yield (
                    f"on {levels}, {dial} also changes the mix of mechanisms (played: {counts}; "
                    f"{len(set.intersection(*mixes.values()))} common to all), so a difference in "
                    f"score may be theirs; set the dial {_MECHANISM} to hold it fixed"
                )


def _series(sheets: Sequence[RunSheet], dial: str) -> dict[tuple[str, str], list[ScoredEpisode]]:
    """The finished episodes of the runs that differ in nothing but the dial."""
    series: dict[tuple[str, str], list[ScoredEpisode]] = defaultdict(list)
    for sheet in sheets:
        if having := [episode for episode in sheet.finished if dial in episode.tags]:
            series[sheet.names.run, levels_name(sheet.run, dial)] += having
    return series


def _mechanism(episode: ScoredEpisode) -> str:
    return episode.tags.get(_MECHANISM, UNTAGGED)


def _changes_mix(groups: dict[str, list[ScoredEpisode]]) -> bool:
    """A room that was played at two values shows it outright. Otherwise it takes a test."""
    rooms = [{episode.family: _mechanism(episode) for episode in each} for each in groups.values()]
    pairs = {pair for each in rooms for pair in each.items()}
    families, mechanisms = {family for family, _ in pairs}, {name for _, name in pairs}
    if len(families) < sum(map(len, rooms)):
        return len(pairs) > len(families)
    if len(rooms) < 2 or len(mechanisms) < 2:
        return False
    from scipy.stats import chi2_contingency

    counts = [Counter(each.values()) for each in rooms]
    table = [[count[name] for name in mechanisms] for count in counts]
    return bool(chi2_contingency(table).pvalue < _SIGNIFICANCE)
