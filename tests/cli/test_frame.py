"""What all commands share."""

import os
import subprocess
import sys

import pytest

from escape_eval.cli import COMMANDS, main
from escape_eval.cli.terminal import say
from escape_eval.flags.models import BackendFlags
from tests.runs.helpers import READER, ROOT, complaint, run


@pytest.mark.parametrize("name", [name for name, _, _ in COMMANDS])
def test_each_command_is_listed_and_has_help(name, capsys):
    assert main([]) == 0
    assert f"\n  {name} " in capsys.readouterr().out
    assert main([name, "--help"]) == 0
    assert f"Usage: escape {name}" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("command", "words"), [("run", "openai-agents"), ("rn", "No such command")]
)
def test_another_package_called_agents_is_named(tmp_path, command, words):
    (tmp_path / "agents").mkdir()
    (tmp_path / "agents/__init__.py").touch()
    (tmp_path / "openai_agents-1.0.dist-info").mkdir()
    (tmp_path / "openai_agents-1.0.dist-info/METADATA").write_text("Name: openai-agents\n")
    done = subprocess.run(
        [sys.executable, "-m", "escape_eval", command],
        cwd=tmp_path,
        env=os.environ | {"PYTHONPATH": str(ROOT)},
        capture_output=True,
        text=True,
    )
    (line,) = done.stderr.splitlines()
    assert done.returncode == 2 and words in line


def test_a_crash_in_a_users_model_is_one_line_unless_asked(tmp_path, capsys, monkeypatch):
    flags = ["--model", "json:loads", "--model-option", "s=oops"]
    assert run(tmp_path, *flags, agent="blind") == 1
    assert "JSONDecodeError" in complaint(capsys)
    monkeypatch.setenv("ESCAPE_DEBUG", "1")
    assert run(tmp_path, *flags, agent="blind") == 1
    assert "Traceback" in capsys.readouterr().err


@pytest.mark.parametrize("model", ["hf:m", "openai:m", READER])
def test_a_revision_reaches_every_kind_of_model_but_no_captioner(model):
    flags = BackendFlags(revision="june")
    assert (flags.spec(model).revision, flags.spec(model, main=False).revision) == ("june", None)


def test_another_revision_is_another_run(tmp_path, capsys):
    for revision, status in (("may", 0), ("june", 2)):
        flags = ["--model", READER, "--revision", revision, "--episodes", 1]
        assert run(tmp_path, *flags, agent="blind") == status
    assert 'revision was "may", now "june"' in complaint(capsys)


def test_text_stays_text(capsys):
    say("[red]a\x1b[2J\rb\u202e\ud800\nc")
    assert capsys.readouterr().out == "[red]a\\x1b[2J\\rb\\u202e\\ud800\nc\n"
