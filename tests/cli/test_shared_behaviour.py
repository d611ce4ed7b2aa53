"""What is the same in every command that has it."""

import pytest

from escape_eval.cli import main
from tests.runs.helpers import READER, SUITE, complaint, write_levels


def test_a_spent_budget_stops_a_calibration_with_status_3(tmp_path, capsys):
    flags = ["--model", READER, "--suite", SUITE, "--image-size", "32", "--max-calls", "3"]
    assert main(["calibrate", *flags, "--out", str(tmp_path)]) == 3
    assert complaint(capsys).startswith("stopped: the budget")


@pytest.mark.parametrize("command", ["run --agent random", f"nlvr select --model {READER}"])
def test_a_split_beside_files_is_refused_and_not_ignored(command, tmp_path, capsys):
    where = ["--levels", str(write_levels(tmp_path / "mine", 1)), "--split", "train"]
    assert main([*command.split(), *where, "--out", str(tmp_path / "out")]) == 2
    assert "--split is for a suite" in complaint(capsys)


def test_an_audit_names_the_recording_inside_a_run_and_checks_its_folder_first(tmp_path, capsys):
    file = tmp_path / "calibration" / "calibration.json"
    file.parent.mkdir()
    file.touch()
    assert main(["audit", str(tmp_path)]) == 2
    assert complaint(capsys).endswith(f"name {file.parent}")
    assert main(["audit", str(file), "--out", str(file)]) == 2
    assert "needs a folder" in complaint(capsys)
