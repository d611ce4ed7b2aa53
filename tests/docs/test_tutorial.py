"""The tutorial's code runs as it is written, on fewer rooms and with a scripted model."""

import re
import shlex
import sys

from escape_eval.cli import main
from escape_eval.runs import read_run
from tests.docs.test_manual import snippets
from tests.fakes import ScriptedModel

PAGE = "docs/tutorial.md"


class Eyes(ScriptedModel):
    """Reads the close-ups of the tutorial's first two rooms, in the order that they are listed."""

    def __init__(self):
        texts = iter(["CODE 3127", "TEA", "No. 12", "CODE 9260"])
        super().__init__(lambda images, prompt: next(texts))


def test_the_room_is_escaped_from_python(capsys):
    exec(snippets(PAGE, "python")[0], {})
    said = capsys.readouterr().out
    assert said.startswith("(512, 512, 3)") and said.endswith("\ncorrect 2\n")


def test_the_commands_lead_to_a_report_on_the_readers_own_agent(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", sys.path.copy())
    (tmp_path / "my_agent.py").write_text(snippets(PAGE, "python")[1])
    script = "".join(snippets(PAGE, "sh")).replace("\\\n", " ")
    script = re.sub(r"--episodes \d+", "--episodes 2", script).replace("--count 2", "--count 1")
    for line in re.sub(r"hf:\S+", f"{__name__}:Eyes", script).splitlines():
        program, *arguments = shlex.split(line)
        assert program == "escape" and main(arguments) == 0, line
    episodes = read_run("runs/tutorial/reader").episodes()
    assert [(each.outcome, each.looks) for each in episodes] == [("correct", 1), ("correct", 3)]
    assert (tmp_path / "rooms.png").exists()
    assert "my_agent:Reader" in (tmp_path / "runs/tutorial.html").read_text("utf-8")
