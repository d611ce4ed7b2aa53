import json

import pytest

from escape_eval.cli import main
from escape_eval.report import gif
from escape_eval.report.addresses import hide_addresses
from escape_eval.runs import read_run
from tests.api.server import ScriptedServer, error
from tests.report.pages import play, report
from tests.runs.helpers import SUITE


@pytest.mark.parametrize(
    "address",
    [
        "https://me:pw@llm.corp.example/v1?a=1",
        "http:\\/\\/inner\\/v1",
        "10.1.2.3:8000",
        "[fd00::12]:8000",
        "fe80::1",
        "inner-7:8000",
        "llm.corp.example",
        "GPU7",
    ],
)
def test_an_address_in_any_form_is_hidden(address):
    text = f"cannot reach {address}: refused"
    assert hide_addresses(text, ["http://gpu7:1/v1"]) == "cannot reach [server]: refused"


def test_the_rest_of_an_error_stays():
    text = "httpx.ReadError at 12:30:45: scene1.png, e.g. 0.5 s in env.step(), answered 500: no"
    assert hide_addresses(text, []) == text


def test_no_report_or_gif_names_the_server(tmp_path, monkeypatch):
    with ScriptedServer(answer=lambda _: error(500, "no route to 10.9.8.7")) as server:
        model = ["--model", "openai:m", "--base-url", server.url, "--no-cache", "--retries", 0]
        assert play(tmp_path / "a", "multi-image", "--suite", SUITE, "--episodes", 1, *model) == 1
    (stored,) = read_run(tmp_path / "a").episodes()
    assert server.url in stored.error
    page = report(tmp_path / "a", out=tmp_path / "report.html")
    drawn, draw = [], gif.draw_frames
    monkeypatch.setattr(gif, "draw_frames", lambda *args: drawn.append(args) or draw(*args))
    assert main(["report", str(tmp_path / "a"), "--gif", str(tmp_path / "a.gif")]) == 0
    for shown in (page.text + json.dumps([page.index, page.replays]), str(drawn)):
        assert "[server] answered 500: no route to [server]" in shown
        assert "127.0.0.1" not in shown
