"""Hand out a rating's rooms one by one. Whoever plays them reports back with `note`."""

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import count

from escape_eval.log import Episode
from escape_eval.rating.curves import Fit
from escape_eval.store.config import RunConfig
from escape_eval.store.rungs import index_of, room_and_rung
from levels.errors import UserError
from levels.scenes.ladder import MAX_RUNG
from levels.suite import SuiteLevels
from levels.suites.scenes import Dials

ROOMS, MAX_ROOMS = 60, 600


def checked(config: RunConfig) -> RunConfig:
    """The config of a plain run on the same suite, with as many episodes as the rating has."""
    dials = _dials(config)
    if dials.rung is not None:
        raise UserError("a rating chooses its own rungs; leave out the dial rung")
    if dials.variant == "all" or config.indices:
        raise UserError("a rating needs a fresh room for each episode; choose one variant")
    if (config.episodes or ROOMS) > MAX_ROOMS:
        raise UserError(f"a rating has at most {MAX_ROOMS} rooms, not {config.episodes}")
    return config.model_copy(update={"episodes": config.episodes or ROOMS, "rated": False})


def rated(config: RunConfig) -> RunConfig:
    """The config that a rating stores."""
    return checked(config).model_copy(update={"rated": True})


def _dials(config: RunConfig) -> Dials:
    levels = config.source.open() if config.source.suite else None
    if not isinstance(levels, SuiteLevels) or not isinstance(levels.dials, Dials):
        raise UserError("a rating is a rung of the suite scenes; other levels have no ladder")
    return levels.dials


class Climb:
    """Iterating gives the levels still to play, as indices into `EveryRung`.

    Its state is a function of the logged episodes, so a resumed climb goes on as it would have.
    """

    def __init__(self, config: RunConfig, logged: Iterable[Episode] = ()) -> None:
        self._dials, self._rooms = _dials(config), config.episodes or ROOMS
        self._solved: dict[int, bool] = {}
        self.taken: list[int] = []
        for episode in logged:
            self.taken.append(episode.index)
            self.note(episode)
        if self.unchosen < 0:
            raise UserError(
                f"this rating already has {len(self.taken)} rooms, and {self._rooms} were asked "
                "for; ask for more episodes, or choose another folder"
            )

    @property
    def unchosen(self) -> int:
        return self._rooms - len(self.taken)

    def choose(self) -> int:
        results = [(room_and_rung(at)[1], solved) for at, solved in self._solved.items()]
        rung = Fit(results, MAX_RUNG).next_rung(len(self.taken))
        self.taken.append(index_of(self._fresh_room(rung), rung))
        return self.taken[-1]

    def note(self, episode: Episode) -> None:
        """A failure of the set-up says nothing about the player."""
        if episode.error is None:
            self._solved[episode.index] = bool(episode.strict)

    def __len__(self) -> int:
        return self._rooms - len(self._solved)

    def __iter__(self) -> Iterator[int]:
        yield from [index for index in self.taken if index not in self._solved]
        while self.unchosen:
            yield self.choose()

    def _fresh_room(self, rung: int) -> int:
        """Room i has mechanism i. Rungs with the same mechanisms take turns through them."""
        names, played = self._dials.mechanisms(rung), list(map(room_and_rung, self.taken))
        turns = Counter(
            room % len(names) for room, other in played if self._dials.mechanisms(other) == names
        )
        due, used = min(range(len(names)), key=turns.__getitem__), {room for room, _ in played}
        return next(room for room in count(due, len(names)) if room not in used)
