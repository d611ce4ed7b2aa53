"""`escape score`."""

import json

import pytest

from escape_eval.cli import main
from escape_eval.store.files import locked
from tests.fakes import ScriptedModel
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


class Riddler(ScriptedModel):
    def __init__(self):
        super().__init__(lambda _, text: "Eleven eleven." if "test 0" not in text else "")


class Extractor(ScriptedModel):
    def __init__(self, says="1111"):
        super().__init__(lambda *_: says, name="extractor")
        Extractor.last = self


@pytest.fixture
def riddled(out):
    model = f"{__name__}:Riddler"
    assert run(out, "--model", model, "--set", "reask=false", agent="blind") == 0
    assert read(out)["unparsed_rate"] == 1
    return ["score", str(out), "--no-cache", "--reader", f"{__name__}:Extractor"]


def test_a_reader_reads_what_the_rules_cannot_without_the_truth(out, riddled, capsys):
    before = results(out)
    assert main(riddled) == 0
    requests = Extractor.last.requests
    assert len(requests) == 11  # The empty reply is not sent.
    assert not any(images or "1111" in text or "2222" in text for images, text in requests)
    right = sum(line["locks"][0]["solution"]["answer"] == "1111" for line in before[0][1:])
    summary = read(out)
    counts = [summary[f"reader_{name}"] for name in ("tried", "read", "right")]
    assert counts == [12, 11, right] and summary["strict"] == right / 12 > 0
    assert "extractor read an answer from 11 of the 12" in capsys.readouterr().out
    assert logged(out)[1]["steps"][-1]["attempt"]["reply"] == "Eleven eleven."

    assert main(["compare", str(out)]) == 0
    assert "extractor read an answer" in "".join(capsys.readouterr())
    assert main(["score", str(out)]) == 0 and read(out) == summary
    assert main(["score", str(out), "--reader", "none"]) == 0 and results(out) == before


@pytest.mark.parametrize("says", ["NONE, though 1111 is near", "The code is 123456789."])
def test_a_reader_may_find_no_answer(out, riddled, says):
    assert main([*riddled, "--model-option", f"says={says}"]) == 0
    assert read(out)["unparsed_rate"] == 1


def test_a_reader_that_stops_changes_nothing(out, riddled):
    before = contents(out)
    assert main([*riddled, "--max-calls", "3"]) == 3 and contents(out) == before


def test_a_reader_never_gets_a_reply_that_the_rules_read(out, played):
    assert main(["score", str(out), "--reader", f"{__name__}:Extractor"]) == 0
    assert not Extractor.last.requests and results(out) == played
