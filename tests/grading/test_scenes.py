import csv

from escape_env.evidence import looks_for, zoom_to
from escape_eval.cli import main
from escape_eval.grading import FactJudge, read_grades
from escape_eval.grading.cases import cases_of
from escape_eval.play.folder import Folder
from escape_eval.play.mcp_server import RoomTools
from escape_eval.runs import RunConfig
from levels import load_suite
from levels.source import Source
from tests.agents.test_chat import Talker, chat

SUITE = "scenes,rung=1,clutter=0"


def test_a_clue_that_a_conversation_read_by_zoom_on_a_wall_is_shown_there():
    level = load_suite(SUITE, "train")[0]
    solution = level.exit.solution
    far = next(one for one in solution.sightings if one.view not in solution.evidence[0])
    (*_, look) = looks_for(solution.model_copy(update={"sightings": (far,)}), [far.view], True)
    said = f"{far.view} shows the code {solution.answer}."
    moves = [f"Action: inspect {far.view}", zoom_to(solution, look, 1000)]
    verdicts = []
    for looked in (moves, moves[:1]):
        (case,) = cases_of(chat(Talker(*looked, f"{said}\nanswer {solution.answer}"), level))
        assert case.steps[0] == said
        first = FactJudge().judge(case).steps[0]
        verdicts.append((first.correct, first.relevant))
    assert verdicts[0] == (True, True) != verdicts[1]


def test_the_answers_of_an_outside_program_are_graded_and_set_against_labels(tmp_path, capsys):
    source, run = Source(suite=f"{SUITE},traps=1", split="train"), tmp_path / "run"
    config = RunConfig(agent="mcp", source=source, image_size=32, episodes=1)
    with Folder.opened(config, run) as folder:
        solution, tools = folder.levels[0].exit.solution, RoomTools(folder)
        steps = [step.text for step in solution.paths[0][:-1]]
        tools.call("next_room", {})
        tools.call("answer", {"text": "\n".join([*steps, f"<ans>{solution.answer}</ans>"])})
    assert folder.summary.strict == 1
    sheet = tmp_path / "labels.csv"
    assert main(["grade", str(run), "--sheet", str(sheet)]) == 0
    grades = read_grades(run)
    assert grades.replies[0].steps[0] == steps[0]
    assert grades.misread == 1 and "name a model" in capsys.readouterr().out
    header, *rows = csv.reader(sheet.read_text("utf-8-sig").splitlines())
    with sheet.open("w", newline="", encoding="utf-8") as file:
        labelled = ([*row[:5], "yes", row[6]] for row in rows if row[2] == "precision")
        csv.writer(file).writerows([header, *labelled])
    assert main(["grade", str(run), "--against", str(sheet)]) == 0
    lines = [line for line in capsys.readouterr().out.splitlines() if line.startswith("precision")]
    assert int(lines[-1].split()[1]) == grades.summary.coverage["steps"].judged
