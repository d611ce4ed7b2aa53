"""What asking for steps does to accuracy, on the same levels.

Runs are paired if they differ only in `style`, `prompts` and `max_tokens`. The figures are given
again for the levels whose direct reply was truly direct: under 20 words. A user's level is a
perception question if its tag `skill` is "perception".
"""

import json
from collections.abc import Iterable, Sequence
from statistics import fmean
from typing import NamedTuple

from escape_eval.grading.cases import is_perception
from escape_eval.grading.metrics import midpoint, room_interval
from escape_eval.grading.schema import Gain, Gains, Robustness
from escape_eval.log import Episode
from escape_eval.runs import Run
from escape_eval.store.matching import PAIRED
from levels.errors import UserError

DIRECT_WORDS = 20
# Options in which a direct and a step-by-step run are expected to differ.
_MANNER = ("style", "max_tokens", "prompts")


class _Result(NamedTuple):
    family: str
    perception: bool
    correct: int
    short: bool


def robustness(steps: Iterable[Episode], direct: Iterable[Episode]) -> Robustness:
    """Levels are paired by their content."""
    long, short = _results(steps), _results(direct)
    pairs = [(long[key], short[key]) for key in long if key in short]
    if not pairs:
        raise UserError("the direct and the step-by-step runs have finished no level in common")
    obedient = [pair for pair in pairs if pair[1].short]
    return Robustness(
        all=_gains(pairs),
        direct_share=100 * len(obedient) / len(pairs),
        truly_direct=_gains(obedient),
        unpaired=len(long.keys() ^ short.keys()),
    )


def _results(episodes: Iterable[Episode]) -> dict[str, _Result]:
    results: dict[str, _Result] = {}
    for episode in episodes:
        if episode.error is None:
            short = all(len(each.reply.split()) < DIRECT_WORDS for each in episode.attempts)
            result = _Result(episode.family, is_perception(episode), episode.strict, short)
            results.setdefault(episode.fingerprint, result)
    return results


def _gains(pairs: Sequence[tuple[_Result, _Result]]) -> Gains:
    stability = _gain([pair for pair in pairs if pair[0].perception])
    efficacy = _gain([pair for pair in pairs if not pair[0].perception])
    both = (gain.difference if gain else None for gain in (stability, efficacy))
    return Gains(stability=stability, efficacy=efficacy, robustness=midpoint(*both))


def _gain(pairs: Sequence[tuple[_Result, _Result]]) -> Gain | None:
    if not pairs:
        return None
    changes = [steps.correct - direct.correct for steps, direct in pairs]
    return Gain(
        questions=len(pairs),
        direct=100 * fmean(direct.correct for _, direct in pairs),
        steps=100 * fmean(steps.correct for steps, _ in pairs),
        difference=100 * fmean(changes),
        interval=room_interval(changes, [steps.family for steps, _ in pairs], (-1, 1)),
    )


def pair_up(runs: Sequence[Run], direct: Sequence[Run]) -> list[tuple[list[Run], list[Run]]]:
    """The runs to grade in groups of one player and style, each with its direct runs.

    With no `direct` runs named, those of `runs` whose style is direct serve the others.
    """
    named = {run.folder.resolve() for run in direct}
    rest = [run for run in runs if run.folder.resolve() not in named]
    if not rest:
        raise UserError("--direct names every run; name the step-by-step runs before it")
    if not direct:
        reasoners = {_player(run) for run in runs if _style(run) != "direct"}
        direct = [run for run in runs if _style(run) == "direct" and _player(run) in reasoners]
        rest = [run for run in runs if run not in direct]
    groups: dict[tuple[str, str], list[Run]] = {}
    for run in rest:
        manner = json.dumps([run.config.options.get(name) for name in ("style", "prompts")])
        groups.setdefault((_player(run), manner), []).append(run)
    players = {player for player, _ in groups}
    for run in direct:
        if _style(run) != "direct":
            raise UserError(f"{run.folder} is given as direct, but has style={_style(run)}")
        if _player(run) not in players:
            raise UserError(
                f"{run.folder} differs from every step-by-step run in more than the style: "
                "agent, model, options, seed and image size must be the same"
            )
    return [
        (group, [run for run in direct if _player(run) == player])
        for (player, _), group in groups.items()
    ]


def _style(run: Run) -> str:
    return str(run.config.options.get("style", "direct"))


def _player(run: Run) -> str:
    identity = run.record.identity()
    options = {name: value for name, value in run.config.options.items() if name not in _MANNER}
    return json.dumps([options, *(identity[name] for name in PAIRED)], sort_keys=True, default=str)
