import sys

from escape_eval.batch.progress import status_line
from escape_eval.log import Episode
from escape_eval.store.summary import Tally
from tests.runs.helpers import run


def test_the_rate_counts_only_this_launch(uninterrupted):
    lines, summary = uninterrupted
    tally = Tally()
    for line in lines:
        tally.add(Episode(**line))
    tally.add(Episode(**lines[0] | {"error": "outage"}))
    assert status_line(tally, 100, played=4, seconds=10) == (
        f"13/100 episodes, score {summary['score']:.3f}, 1 failed, 2.5 s each, 0:03:38 left"
    )


def test_a_terminal_gets_a_bar(out, capsys, monkeypatch):
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    monkeypatch.setenv("TERM", "xterm")
    assert run(out) == 0
    assert "━" * 20 in capsys.readouterr().err
