import runpy
from pathlib import Path

from tests.fakes import ScriptedModel

EXAMPLES = Path(__file__).parents[2] / "examples"


class AlwaysOnes(ScriptedModel):
    def __init__(self):
        super().__init__(lambda *_: "1111")


def test_the_step_loop(capsys):
    runpy.run_path(str(EXAMPLES / "step_loop.py"))
    assert "Read 1234; the code was" in capsys.readouterr().out


def test_the_custom_agent_with_a_custom_back_end(capsys):
    runpy.run_path(str(EXAMPLES / "custom_agent.py"))["main"](f"{__name__}:AlwaysOnes")
    assert capsys.readouterr().out == "wrong after 1 looks\n"


def test_the_calibration_run(capsys, tmp_path):
    runpy.run_path(str(EXAMPLES / "calibration_run.py"))["main"](f"{__name__}:AlwaysOnes", tmp_path)
    assert capsys.readouterr().out.count("wrong after") == 2
    assert (tmp_path / "calibration.json").exists()
