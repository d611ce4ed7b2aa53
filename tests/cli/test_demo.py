"""`escape demo`, on a stand-in model. `make demo` is the real thing."""

from escape_eval.cli import main
from escape_eval.runs import read_runs
from tests.agents.test_examples import AlwaysOnes

MODEL = f"{AlwaysOnes.__module__}:AlwaysOnes"


def test_the_demo_calibrates_plays_and_reports(tmp_path, capsys):
    assert main(["demo", "--model", MODEL, "--out", str(tmp_path)]) == 0
    said = capsys.readouterr().out
    runs = {run.config.agent: run for run in read_runs(tmp_path)}
    assert set(runs) == {"conformal", "multi-image", "random"}
    assert runs["conformal"].record.guarantee.rooms == 5
    first = next(runs["conformal"].episodes())
    rows = [line.split()[:3] for line in said.splitlines() if line.startswith("scene")]
    assert rows == [[step.view, "1111", "1.00"] for step in first.steps]
    assert "forced answer" in said and "0 of 4" in said and "escape rate" in said
    assert "multi-image" in (tmp_path / "report.html").read_text()

    assert main(["demo", "--model", MODEL, "--out", str(tmp_path)]) == 2
    assert "in use" in capsys.readouterr().err
