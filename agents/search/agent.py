"""A player with perfect sight and no foreknowledge, whose play can be learnt from."""

from collections.abc import Iterator
from itertools import combinations

from agents.baselines import ToldAgent
from agents.search.eyes import Eyes
from escape_env.actions import Action, spell
from escape_env.env import Info, Observation
from escape_env.observe import is_zoomed
from levels.errors import UserError

_WALLS = ("north wall", "east wall", "south wall", "west wall")


class SearcherAgent(ToldAgent):
    """Chooses from `info` and from what its eyes tell. Each step's reasoning is in `notes`."""

    def reset(self, seed: int = 0) -> None:
        super().reset(seed)
        self._eyes: Eyes | None = None
        self._said: list[str] = []
        self._leads: list[str] = []
        self._zooms: list[str] = []
        self._undescribed = False
        self._sights: set[tuple[str, int]] = set()
        self._tried: set[str] = set()
        # Progress may change what a view holds or what fits, so this is forgotten with each.
        self._lately: set[str] = set()
        self._progress: object = None

    def act(self, obs: Observation, info: Info) -> str:
        if level := self.take_level():
            self._eyes = Eyes(level, info.get("extent"))
        if not (eyes := getattr(self, "_eyes", None)):
            raise UserError("the searcher needs agent.reveal(env.unwrapped.level) after each reset")
        self._said = []
        action = self._answer(eyes, info)
        self._look(eyes, info)
        action = action or next(self._moves(info))
        self.record(notes=[" ".join(self._said)] if self._said else [])
        eyes.follow(action)
        self._tried.add(action)
        self._lately.add(action)
        return action

    def _answer(self, eyes: Eyes, info: Info) -> str | None:
        for lock in info["locks"]:
            if lock["question"] and (solved := eyes.solve(lock["name"])):
                self._said += solved[0]
                if info["task"] == "escape":
                    return spell(Action("enter", solved[1], lock["name"]))
                return spell(Action("answer", solved[1]))
        return None

    def _look(self, eyes: Eyes, info: Info) -> None:
        view, walls = info["view"], _walls(info)
        pressed = {action for action in self._tried if action.startswith("press")}
        if (progress := (info["opened"], info["inventory"], pressed)) != self._progress:
            self._progress, self._lately = progress, {f"inspect {view}"}
        self._said[:0] = eyes.read()
        is_news = eyes.sight not in self._sights
        self._sights.add(eyes.sight)
        if is_news and view not in walls:
            self._zooms = eyes.zooms()
            self._undescribed = view != info["scenes"][0] and info["task"] != "escape"
        elif is_news and _scans(info):
            leads = [name for name in eyes.leads() if name in info["unseen"]]
            self._leads += leads
            where = f"Something stands out at {', '.join(leads)}" if leads else "Nothing stands out"
            self._said.append(f"{where} on the {walls[view]}.")
        if self._undescribed and not self._zooms:
            self._undescribed = False
            if not eyes.shows_a_clue():
                self._said.append(f"{view} shows nothing that I need.")

    def _moves(self, info: Info) -> Iterator[str]:
        """Best first. Only the first is taken."""
        yield from (f"take {item}" for item in info["items"])
        yield from (f"press {button}" for button in info.get("buttons", ()))
        if self._zooms and is_zoomed(info):
            self._said.append("There is more to read here.")
            yield f"inspect {info['view']}"
        if self._zooms:
            self._said.append("Something here is too small to read.")
            yield self._zooms.pop(0)
        trials = [one for one in _trials(info) if spell(one) not in self._tried]
        yield from map(spell, filter(_names_agree, trials))
        walls, unseen = _walls(info), info["unseen"]
        order = [*(lock["view"] for lock in info["locks"]), *self._leads]
        order += [*(walls if _scans(info) else ()), *(n for n in unseen if n not in walls), *unseen]
        yield from (f"inspect {name}" for name in order if name in unseen)
        yield from map(spell, trials)
        if info["task"] == "escape":
            again = [*(f"inspect {name}" for name in info["scenes"]), *map(spell, _trials(info))]
            yield from (action for action in again if action not in self._lately)
        self._said.append("I have looked everywhere, and cannot tell.")
        yield "abstain"


def _walls(info: Info) -> dict[str, str]:
    named = zip(info["scenes"], info["labels"], strict=True)
    return {name: label for name, label in named if label in _WALLS}


def _scans(info: Info) -> bool:
    """With no more places than walls, the lock apart, it is as quick to visit them all."""
    walls = len(_walls(info))
    return len(info["scenes"]) - walls - 1 > walls


def _trials(info: Info) -> Iterator[Action]:
    for lock in info["locks"]:
        if not lock["question"]:
            yield from (Action("use", item, lock["name"]) for item in info["inventory"])
    yield from (Action("combine", *pair) for pair in combinations(info["inventory"], 2))


def _names_agree(trial: Action) -> bool:
    """As "brass key" and "brass padlock" do."""
    return not set(trial.thing.split()).isdisjoint(trial.target.split())
