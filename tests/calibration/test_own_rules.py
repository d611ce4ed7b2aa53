"""Stop rules and calibrated agents from outside the package."""

import numpy as np
import pytest

from agents import ModelAgent
from agents.conformal_agent import ConformalAgent
from escape_eval.calibration import (
    CalibratedRule,
    RuleSpec,
    audit_recording,
    calibrate,
    make_rule,
    register_rule,
    replay,
)
from escape_eval.calibration.replays import Replay
from escape_eval.calibration.rules import RULES, rule_for
from escape_eval.cli import main
from escape_eval.runs import execute, read_run
from levels.errors import UserError
from tests.calibration.fakes import Reader, cell
from tests.calibration.test_replay import played_live

EXAMPLE = "examples.custom_rule:AtLeastEvens"
HERE = "tests.calibration.test_own_rules"


class Rash(CalibratedRule):
    def fit(self, rooms):
        pass

    def commits(self, steps):
        return steps.confidence == steps.confidence


class Boastful(Rash):
    promise = "marginal"


class Shy(Rash):
    promise = "selective"

    def rooms_needed(self, variants=1):
        return 60

    def commits(self, steps):
        return steps.confidence > 99


class Vague(Rash):
    def commits(self, steps):
        return steps.confidence


def test_the_example_plays_as_it_replays(recorded, calibration, fresh, tmp_path, capsys):
    live = played_live(tmp_path, recorded / "calibration", rule=EXAMPLE, score="margin", alpha=0.9)
    ours, plain = (
        replay(calibration, RuleSpec(kind=kind, score="margin", alpha=0.9), fresh.rooms)
        for kind in (EXAMPLE, "episode")
    )
    assert live == list(zip(ours.looks, ours.committed, ours.correct, strict=True))
    assert ours.looks.sum() > plain.looks.sum()
    assert read_run(tmp_path).record.guarantee.claim.startswith("P(wrong commit) <= 0.9, on av")
    assert (
        main(["audit", str(recorded / "calibration"), "--rule", EXAMPLE, "--resplits", "20"]) == 0
    )
    assert capsys.readouterr().out.count("kept") == 3


def test_a_rule_is_held_to_the_promise_that_it_states(recorded, calibration, tmp_path):
    names = [f"{HERE}:{name}" for name in ("Rash", "Boastful", "Shy")]
    report = audit_recording(calibration, rules=names, alphas=[0.1], resplits=20)
    assert [row.verdict for row in report.rows[:3]] == ["no promise", "broken", "kept"]
    assert "has 35 calibration rooms, and needs 60" in report.notes[0]
    for name in names[::2]:
        played_live(tmp_path / name[-3:], recorded / "calibration", rule=name)
    rash, shy = (read_run(tmp_path / name).summary() for name in ("ash", "Shy"))
    assert not rash.guarantee.holds and "no promise" in rash.guarantee.caveats[0]
    assert shy.outcomes == {"abstained": 20} and "wrong | commit" in shy.guarantee.claim


def test_a_registered_rule_joins_every_audit(calibration, monkeypatch):
    monkeypatch.setattr(RULES, "_entries", {"episode": RULES.get("episode")})
    register_rule("rash", Rash)
    rows = audit_recording(calibration, alphas=[0.1], resplits=2).rows
    assert [row.rule for row in rows if row.alpha] == ["episode", "rash"]


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("conformal:StopRule", "not a subclass of CalibratedRule"),
        ("escape_eval.calibration:CalibratedRule", "with `fit` and `commits`"),
        ("nowhere:Rule", "cannot import"),
        (f"{HERE}:Vague", "True or False"),
    ],
)
def test_what_is_no_rule_gets_a_sentence(recorded, capsys, name, words):
    assert main(["audit", str(recorded / "calibration"), "--rule", name]) == 2
    assert words in capsys.readouterr().err


@pytest.mark.parametrize("kind", RULES.names())
def test_a_built_in_rules_quick_replay_gives_its_own_decisions(kind, calibration):
    played, rng = Replay(calibration), np.random.default_rng(0)
    rule, draws = rule_for(played, RuleSpec(kind=kind)), rng.random(70)
    mask = rng.random(70) < 0.8
    for alpha in (0.1, 0.3):
        quick, plain = (
            vars(make(rule, played, draws).calibrate(mask)(alpha))
            for make in (type(rule).contender, CalibratedRule.contender)
        )
        np.testing.assert_equal(quick, plain)


def test_the_papers_agent_is_known_by_what_it_records(tmp_path):
    config = cell(3, agent="agents.paper_agent:PaperAgent").model_copy(update={"episodes": 2})
    summary = execute(config, tmp_path)
    assert summary.complete and summary.guarantee.caveats == ("the paper's rule promises nothing",)
    assert len(make_rule(calibrate(config, tmp_path / "calibration"), RuleSpec())) >= 15


class Silent(ModelAgent):
    def __init__(self, model=None, captioner=None, rule=None, **options):
        super().__init__(model, captioner, **options)

    def decide(self, info):
        return "abstain"


class Hasty(ConformalAgent):
    def commits(self, assessment):
        self.record(reason="committed")
        return True


class Deaf(ConformalAgent):
    def __init__(self, model, captioner):
        super().__init__(model, captioner)


@pytest.mark.parametrize(
    ("agent", "words"),
    [("Silent", "records no assessment"), ("Hasty", "has no rule"), ("Deaf", "as `rule=`")],
)
def test_an_unfit_agent_is_refused_before_any_room(tmp_path, agent, words):
    calls = Reader.calls
    with pytest.raises(UserError, match=words):
        execute(cell(9, agent=f"{HERE}:{agent}"), tmp_path)
    assert Reader.calls == calls and not list(tmp_path.rglob("*.jsonl"))
