"""`escape score`."""

import json

import pytest

from escape_eval.cli import main
from escape_eval.runs.storage import locked
from tests.runs.helpers import READER, complaint, logged, read, results, run
from tests.runs.players import Reader


def misscore(folder, change=None):
    """Rewrite the log as a scorer that could read no reply would have left it."""
    lines = logged(folder)
    for line in lines:
        line.update(outcome="unparsed", score=0.0, strict=0)
        line["steps"][-1]["attempt"].update(parsed=None, score=0.0, strict=0)
        line["steps"][-1]["reward"] = 0.0
        line["locks"][0].update(change or {})
    (folder / "episodes.jsonl").write_text("".join(json.dumps(line) + "\n" for line in lines))


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


@pytest.fixture
def played(out):
    assert run(out, "--model", READER, agent="multi-image") == 0
    assert read(out)["score"] > 0
    return results(out)


def test_replies_are_scored_again_with_no_model(out, played, capsys):
    misscore(out)
    loads = Reader.loads
    assert main(["score", str(out)]) == 0
    assert f"12 episodes differ, score 0.000 -> {played[1]['score']:.3f}" in capsys.readouterr().out
    assert results(out) == played and Reader.loads == loads
    assert main(["score", str(out / "episodes.jsonl")]) == 0
    assert "no episode differs" in capsys.readouterr().out


def test_a_dry_run_changes_no_file(out, played, capsys):
    misscore(out)
    before = contents(out)
    assert main(["score", "--dry-run", str(out)]) == 0
    assert "12 episodes differ" in capsys.readouterr().out and contents(out) == before


def test_an_episode_that_would_have_gone_another_way_keeps_its_score(out, played, capsys):
    misscore(out, {"attempts": 3})
    assert main(["score", str(out)]) == 0
    right = sum(line["strict"] for line in played[0])
    assert f"{right} episodes keep their logged scores" in complaint(capsys)
    assert read(out)["score"] == 0


def test_a_killed_run_gets_its_summary_and_keeps_its_errors(out, faults):
    (faults / "2.error").touch()
    assert run(out) == 1
    whole = results(out)
    (out / "summary.json").unlink()
    with (out / "episodes.jsonl").open("a") as log:
        log.write('{"version": 1, "ind')
    assert main(["score", str(out.parent)]) == 0
    assert results(out) == whole


def test_a_run_in_progress_can_only_be_read(out, played, capsys):
    with locked(out):
        assert main(["score", "--dry-run", str(out)]) == 0
        assert main(["score", str(out)]) == 2
    assert "another process" in complaint(capsys)
