import csv
import io
import json
import tracemalloc

import pytest

from levels import LevelError, load_levels
from levels.files.columns import parse_columns
from tests.files.writing import SAMPLES, contents, read_table

TABLES = SAMPLES / "tables"
CLEAN = (TABLES / "levels.csv").read_text("utf-8")
QUIZ = parse_columns("question=prompt,options=opt1+opt2+opt3,answer_from_0=label,tags=topic")


def delimited(mark):
    text = io.StringIO()
    csv.writer(text, delimiter=mark).writerows(csv.reader(io.StringIO(CLEAN)))
    return text.getvalue()


def answers(levels):
    return [level.exit.solution.model_reply() for level in levels]


def test_version_1_samples_hold_the_same_levels():
    levels = load_levels(TABLES / "levels.csv")
    assert answers(levels) == ["0420", "BCDA", "C", "true", "scene2, computer, usb"]
    assert [len(level.views) for level in levels] == [2, 1, 1, 1, 2]
    assert levels[4].exit.solution.keys[1] == ("computer", "pc")
    assert contents(levels) == contents(load_levels(TABLES / "levels.jsonl"))


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        (CLEAN.replace("\n", "\r\n"), "utf-8-sig"),
        (CLEAN.replace("\n", "\r"), "utf-8"),
        (delimited(";"), "cp1252"),
        (delimited("\t"), "utf-16"),
        ("sep=;\nMy rooms;;\n\n" + delimited(";") + ";;;;;;\n\n", "utf-8"),
        (CLEAN.replace("id,task,question,answer", "ID, Task ,QUESTION,Answer"), "utf-8"),
        (CLEAN.replace("0420", '"=""0420"""').replace(",true,", ",TRUE,"), "utf-8"),
        (CLEAN.replace("pictures/", "pictures\\").replace("true_false", "True/False"), "utf-8"),
        (f"```csv\n{CLEAN}```\n", "utf-8"),
    ],
    ids=range(9),
)
def test_a_table_reads_the_same_however_it_was_saved(tmp_path, text, encoding):
    levels = read_table(tmp_path, text, encoding=encoding)
    assert contents(levels) == contents(load_levels(TABLES / "levels.csv"))


def test_a_multiple_choice_set_comes_in_through_a_mapping():
    levels = load_levels(TABLES / "quiz.csv", QUIZ)
    assert answers(levels) == ["B", "A", "C"]
    assert levels[0].exit.question.text == "How many dots are there?\nA. 3\nB. 12\nC. 1.5"
    assert levels[1].exit.question.options == ("A", "B")
    assert dict(levels[1].tags) == {"topic": "shapes"}


@pytest.mark.parametrize(
    ("header", "row", "mapping", "answer"),
    [
        ("A,B,C,answer", "cat,dog,eel,dog", "", "B"),
        ("A,B,C,answer", "cat,dog,eel,(c)", "", "C"),
        ("A,B,C,n", "cat,,eel,3", "answer_from_1=n", "C"),
        ("choices,n", "\"['cat', 'dog']\",1.0", "answer_from_0=n", "B"),
        # The text of the first option is the label of the second.
        ("choices,n", "B|no letter,0", "answer_from_0=n", "A"),
        ("choices,n", "same|same|other,1", "answer_from_0=n", "B"),
        ("gold", "d", "options=A+B+C+D,answer=gold", "D"),
        ("gold", "0", "task=true_false,answer=gold", "false"),
    ],
)
def test_ways_to_give_the_right_option(tmp_path, header, row, mapping, answer):
    text = f"question,image,{header}\nWhich?,pictures/a.png,{row}\n"
    assert answers(read_table(tmp_path, text, parse_columns(mapping))) == [answer]


def test_json_rows_may_lack_their_last_option(tmp_path):
    row = {"prompt": "Which?", "image": "pictures/a.png", "opt1": "x y", "opt2": "z", "label": 1}
    rows = [row | {"topic": "t"}, row | {"topic": "t", "opt3": float("nan")}]
    text = "// two rows\n" + "\n".join(map(json.dumps, rows))
    levels = read_table(tmp_path, text, QUIZ, "table.jsonl")
    assert [level.exit.question.text for level in levels] == ["Which?\nA. x y\nB. z"] * 2


def test_cells_can_hold_key_steps(tmp_path):
    steps = json.dumps([[{"see": "A 7."}, "It is 7."], ["Guess."]]).replace('"', '""')
    text = (
        f'task,question,answer,scene1,steps,captions\npassword,Code?,7,pictures/a.png,"{steps}",A 7'
    )
    solution = read_table(tmp_path, text)[0].exit.solution
    assert ([len(path) for path in solution.paths], solution.captions) == ([2, 1], ("A 7",))


HEAD = "question,image,opt1,opt2,opt3,n\n"
BY_PLACE = "options=opt1+opt2+opt3,answer_from_0=n"


@pytest.mark.parametrize(
    ("text", "mapping", "cause"),
    [
        (HEAD + "Which?,pictures/a.png,cat,,eel,1", BY_PLACE, "line 2: options: opt2 is empty"),
        (HEAD + "Which?,pictures/a.png,cat,dog,eel,3", BY_PLACE, "'3' is not the place of one"),
        (HEAD + "Which?,pictures/a.png,cat,dog,eel,1", "options=opt1+opt2,answer=n", "not one"),
        (HEAD + "Which?,../a.png,cat,dog,eel,1", BY_PLACE, "line 2: scene1: .* stays inside"),
        (HEAD + "Which?,pictures/c.png,cat,dog,eel,1", BY_PLACE, r"c\.png: no such file"),
        (HEAD + "Well, which?,pictures/a.png,a,b,c,1", BY_PLACE, "7 cells under 6 columns"),
        (HEAD + '"Which?,pictures/a.png', BY_PLACE, "line 2: .*quotation marks"),
        (HEAD + "x" * 2**21, BY_PLACE, "over the limit of 1 MiB"),
        (HEAD, BY_PLACE, "the table has no rows"),
        (HEAD + "x", "options=opt1+opt4", "options: no column 'opt4'"),
        ("prompt,label\nWhich?,1", "", "no header row with a column 'question'"),
        ("question,answer,Answer\nWhich?,1,2", "", "two columns are called 'answer'"),
        (CLEAN.replace("0420", "420"), "", "line 2: answer: 420 is short"),
        (CLEAN.replace("0420", "1.23E+11"), "", "line 2: answer: .* may have been rounded"),
    ],
    ids=lambda value: value[-20:],
)
def test_a_mistake_is_named_with_its_file_line_and_field(tmp_path, text, mapping, cause):
    with pytest.raises(LevelError, match=f"table.csv.*{cause}"):
        read_table(tmp_path, text, parse_columns(mapping))[0]


def test_a_json_list_is_told_apart_from_json_lines(tmp_path):
    with pytest.raises(LevelError, match="one JSON list; write one object a line"):
        read_table(tmp_path, '[\n{"question": "Which?"}\n]', name="table.jsonl")


def test_a_table_that_changes_under_a_run_is_noticed(tmp_path):
    levels = read_table(tmp_path, CLEAN)
    (tmp_path / "table.csv").write_text("Title\n" + CLEAN, "utf-8")
    with pytest.raises(LevelError, match="has changed since it was opened"):
        levels[1]


def test_ten_thousand_rows_are_not_held_in_memory(tmp_path):
    rows = (f"password,Code {'long ' * 100}{n}?,{n:04},pictures/a.png\n" for n in range(10_000))
    read_table(tmp_path, "task,question,answer,image\n" + "".join(rows))[0]
    tracemalloc.start()
    try:
        levels = load_levels(tmp_path / "table.csv")
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert answers([levels[7], levels[-1]]) == ["0007", "9999"]
    assert peak < 2**20
