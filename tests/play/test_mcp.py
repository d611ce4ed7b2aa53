import asyncio
import base64
import io
import os
import sys

import pytest
from mcp import Client, StdioServerParameters
from PIL import Image

from escape_eval.cli import main
from escape_eval.play.folder import Folder
from escape_eval.play.mcp_server import make_server
from escape_eval.runs import RunConfig, read_run
from levels.source import Source
from tests.play.helpers import QUESTION, STUDY, logged, write_levels
from tests.runs.helpers import ROOT, run
from tests.zoomable import where

FAR = "tests.zoomable:FAR"


def session(server, *calls):
    """The names of the tools, and the result of each call."""

    async def play():
        async with Client(server) as client:
            tools = (await client.list_tools()).tools
            return [tool.name for tool in tools], [await client.call_tool(*call) for call in calls]

    return asyncio.run(play())


def in_process(source, out, *calls):
    with Folder.opened(RunConfig(agent="mcp", source=source, image_size=64), out) as folder:
        return session(make_server(folder), *calls)


def text(result):
    return result.content[0].text


def picture(result):
    return Image.open(io.BytesIO(base64.b64decode(result.content[1].data)))


def test_a_run_played_over_a_pipe_resumes_in_mid_room_and_compares(tmp_path, capsys):
    flags = ["--suite", FAR, "--image-size", "64", "--out", str(tmp_path / "a")]
    server = StdioServerParameters(
        command=sys.executable,
        args=["-m", "escape_eval", "mcp", *flags],
        cwd=ROOT,
        env={**os.environ},
    )
    names, (early, entered, zoomed, unknown) = session(
        server,
        ("answer", {"text": "1"}),
        ("next_room", {}),
        ("zoom", {"box": [0, 0, 500, 500]}),
        ("dance", {}),
    )
    assert names == ["next_room", "inspect", "zoom", "click", "answer", "abstain"]
    assert early.is_error and "Call next_room" in text(early)
    assert "Room 1 of 2" in text(entered) and "What is the code?" in text(entered)
    assert where(picture(zoomed)) == pytest.approx((0, 0, 0.5, 0.5), abs=0.01)
    assert unknown.is_error and len(unknown.content) == 1

    _, results = in_process(
        Source(suite=FAR),
        tmp_path / "a",
        ("next_room", {}),
        ("click", {"x": 400, "y": 400}),
        ("answer", {"text": "2536"}),
        ("next_room", {}),
        ("abstain", {}),
        ("next_room", {}),
    )
    assert picture(results[0]) == picture(zoomed)
    assert "You have solved it" in text(results[2]) and "solved 1 of 2" in text(results[-1])
    first, _ = logged(tmp_path / "a")
    assert [step.invalid for step in first.steps] == [False, True, False, False]
    summary = read_run(tmp_path / "a").summary()
    assert (summary.complete, summary.score, summary.unreadable_actions) == (True, 0.5, 1)
    assert run(tmp_path / "b", "--suite", FAR, agent="oracle") == 0
    assert main(["compare", str(tmp_path / "a"), str(tmp_path / "b")]) == 0
    assert "mcp" in capsys.readouterr().out


def test_nothing_secret_is_told_or_stored_before_the_end(tmp_path):
    source = write_levels(tmp_path / "levels", STUDY, QUESTION)
    names, results = in_process(
        source,
        tmp_path / "run",
        ("next_room", {}),
        ("take", {"item": "bow"}),
        ("inspect", {"scene": "drawer"}),
        ("enter", {"code": "111111", "lock": "drawer"}),
        ("hint", {}),
        ("next_room", {}),
    )
    assert {"answer", "enter"} < set(names) and "zoom" not in names
    assert "Attempts left at the drawer: 1" in text(results[3]) and results[4].is_error
    assert "Room 1 of 2" in text(results[-1]) and not picture(results[-1]).info
    stored = "".join(file.read_text() for file in (tmp_path / "run").glob("*.json*"))
    for secret in ("907153", "secret-", "Try the wall", "cellar"):
        assert secret not in stored + "".join(map(text, results))


def test_a_broken_level_is_an_error_whose_cause_is_not_told(tmp_path):
    source = write_levels(tmp_path / "levels", QUESTION | {"length": 2}, QUESTION)
    _, (broken, sound) = in_process(source, tmp_path / "run", *[("next_room", {})] * 2)
    assert "could not be drawn" in text(broken) and "symbols" not in text(broken)
    assert "Room 2 of 2" in text(sound)
