"""Whole rooms as a user meets them: level files, and the command line."""

import json
import re
from pathlib import Path

import pytest
from PIL import Image

from escape_env.planner import plan
from escape_eval.calibration import audit_recording, calibrate
from escape_eval.level_checks import level_problems
from escape_eval.room_metrics import room_figures
from escape_eval.runs import CalibrationSettings, RunConfig, execute, read_run
from escape_eval.summaries import stop_rule_line
from levels.errors import UserError
from levels.files.export import export_folders
from levels.loading import load_levels
from levels.source import Source
from levels.suite import load_suite
from tests.fakes import ScriptedModel

DOC = Path(__file__).parents[2] / "docs" / "level-files.md"


@pytest.fixture
def written(tmp_path):
    """The room of the manual, saved after a change to its fields."""

    def save(change=lambda fields: None):
        text = re.findall(r"```json\n(.*?)```", DOC.read_text("utf-8"), re.DOTALL)[-1]
        files = [f"scene{n}.png" for n in range(1, 6)] + re.findall(r'"([\w-]+\.png)"', text)
        for shade, name in enumerate(files):
            Image.new("RGB", (32, 32), (shade,) * 3).save(tmp_path / name)
        change(fields := json.loads(text))
        (tmp_path / "level.json").write_text(json.dumps(fields))
        return load_levels(tmp_path)

    return save


def test_the_room_in_the_manual_is_proved_solvable_and_played(written, tmp_path_factory, tmp_path):
    levels = written()
    assert list(level_problems(levels)) == []
    out = tmp_path_factory.mktemp("run")
    config = RunConfig(agent="oracle", source=Source(path=str(tmp_path)), image_size=32)
    assert execute(config, out).diagnoses == {}
    figures = room_figures(read_run(out).episodes())
    assert (figures.escape_rate, figures.mean_steps, figures.step_ratio) == (1, 8, 1)


def test_the_check_names_a_dead_end(written):
    levels = written(lambda fields: fields["locks"][0].update(evidence=["scene5"]))
    (problem,) = level_problems(levels)
    assert problem.endswith(
        "dead end: the clue for the drawer is in scene5, which shows it only after cabinet, "
        "which cannot come first"
    )
    levels = written(lambda fields: fields["items"][0].update(needs="cabinet"))
    (problem,) = level_problems(levels)
    assert "key" in problem
    assert "cabinet" in problem


def test_an_exported_room_has_the_same_plan(tmp_path):
    levels = load_suite("rooms,depth=3,branches=1,theme=study", "train", 2)
    export_folders(levels, tmp_path / "out", 64)
    assert [plan(level) for level in load_levels(tmp_path / "out")] == [*map(plan, levels)]


class Stubborn(ScriptedModel):
    def __init__(self):
        super().__init__(lambda images, text: "0000")


def test_calibrating_is_guided_and_the_run_that_follows_is_not(tmp_path):
    config = RunConfig(
        agent="conformal",
        model=f"{__name__}:Stubborn",
        source=Source(suite="rooms,depth=2,branches=0,lock=code,theme=study"),
        image_size=32,
        episodes=2,
        calibration=CalibrationSettings(rooms=3, alpha=0.3),
    )
    summary = execute(config, tmp_path)
    assert (summary.episodes, summary.score, summary.commits) == (2, 0, 0)
    assert summary.guarantee.holds
    assert "Rooms with a forced answer: 2," in stop_rule_line(summary)
    assert "true codes" in read_run(tmp_path / "calibration").record.config.agent_label
    recording = calibrate(config, tmp_path / "calibration")
    assert [len({step.lock for step in room.steps}) for room in recording.rooms] == [2, 2, 2]
    assert not audit_recording(recording, alphas=[0.5], resplits=10).broken


@pytest.mark.parametrize("agent", ["multi-image", "conformal-paper", "blind"])
def test_other_agents_are_refused_before_their_model_is_loaded(agent, tmp_path):
    config = RunConfig(agent=agent, model="hf:no/such-model", source=Source(suite="rooms"))
    with pytest.raises(UserError, match="answers single questions"):
        execute(config, tmp_path)
