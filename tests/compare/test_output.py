import csv
import io
import json
import re
import shutil
import subprocess

import pytest
from markdown_it import MarkdownIt
from rich.cells import cell_len

from escape_eval.cli import main
from escape_eval.compare import compare, render
from escape_eval.runs import read_runs
from tests.compare.logs import episode, write_run

ODD = [
    "=1+1",
    "@SUM(A1);-2+3",
    r"[2pt] \textbf{x} 50% & $y_1^2$ #~",
    "<b>x</b> | **b** _i_ [l](u) `c` https://a.example",
    "\x1b[31m[red]red[/red]\r\nnext\x9b",
    "房间 é 🙂",
]


@pytest.fixture(scope="module")
def odd(tmp_path_factory):
    """Odd text in each place where text can reach a table."""
    folder = tmp_path_factory.mktemp("odd")
    for number, text in enumerate(ODD):
        played = [episode(n, int(n < number), tags={"kind": tag}) for n, tag in enumerate(ODD)]
        promise = {"holds": False, "caveats": [text]}
        write_run(folder / str(number), played, label=text, record={"guarantee": promise})
    return compare(read_runs(folder), by="kind")


@pytest.fixture
def runs(tmp_path):
    for name, scores in (("a", [1, 1, 1, 0]), ("b", [1, 0, 1, 0]), ("c", [0, 0, 0, 0])):
        tasks = ["password", "password", "sequence", "sequence"]
        write_run(tmp_path / name, [episode(n, s, task=tasks[n]) for n, s in enumerate(scores)])
    return str(tmp_path)


@pytest.mark.parametrize("form", ["terminal", "markdown", "latex", "csv", "json"])
def test_no_control_character_gets_through(odd, form):
    assert render(odd, form).replace("\n", "").isprintable()


def test_terminal_columns_line_up_and_fit(odd):
    text = render(odd, "terminal", ["outcomes"])
    assert "[red]red[/red]" in text
    assert len({cell_len(line) for line in text.splitlines()[1:9]}) == 1
    narrow = render(odd, "terminal", ["scores"], width=90)
    assert max(map(cell_len, narrow.splitlines())) <= 90 and "unparsed" in narrow


def test_markdown_keeps_text_as_text(odd):
    tokens = MarkdownIt("commonmark").enable("table").parse(render(odd, "markdown", ["groups"]))
    cells = [token.children for token in tokens if token.type == "inline"]
    assert {child.type for cell in cells for child in cell} == {"text"}
    assert set(ODD[:4]) <= {"".join(child.content for child in cell) for cell in cells}


def test_csv_holds_no_formula_and_keeps_numbers(odd):
    text = render(odd, "csv")
    for delimiter in ",;":
        cells = [cell for row in csv.reader(io.StringIO(text), delimiter=delimiter) for cell in row]
        assert all(re.match(r"-\d+\.\d", cell) for cell in cells if cell.startswith(tuple("=+-@")))
    rows = list(csv.DictReader(io.StringIO(text)))
    assert rows[0]["run"] == "'=1+1"
    assert float(next(r for r in rows if r["table"] == "pairs")["difference"]) == -1 / 6


def test_json_keeps_text_exactly(odd):
    assert [row["run"] for row in json.loads(render(odd, "json"))["tables"]["scores"]] == ODD


def test_latex_keeps_text_as_text(odd):
    text = render(odd, "latex")
    assert r"{[}2pt{]} \textbackslash{}textbf\{x\} 50\% \& \$y\_1\textasciicircum{}2\$ \#" in text
    assert "(U+623F)(U+95F4) é (U+1F642)" in text


def test_latex_breaks_long_text_into_lines(tmp_path):
    write_run(tmp_path / "a", [episode(0, 1, tags={"kind": "x" * 40 + "[y"})])
    text = render(compare(read_runs(tmp_path), by="kind"), "latex")
    assert r"\shortstack[l]{" + "x" * 40 + r"\\{[}y}" in text


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex")
def test_latex_compiles(odd, tmp_path):
    start = r"\documentclass{article}\usepackage{booktabs,graphicx}\begin{document}"
    (tmp_path / "a.tex").write_text(f"{start}\n{render(odd, 'latex')}\n\\end{{document}}", "utf-8")
    done = subprocess.run(["pdflatex", "-halt-on-error", "a"], cwd=tmp_path, capture_output=True)
    assert done.returncode == 0, done.stdout[-800:]
    assert b"Overfull \\hbox" not in done.stdout


def test_the_papers_layout(runs, tmp_path):
    out = tmp_path / "paper" / "table.tex"
    assert main(["compare", runs, "--table", "grid", "--no-intervals", "--out", str(out)]) == 0
    lines = out.read_text().splitlines()
    assert r"\multicolumn{1}{c}{} & \multicolumn{3}{c}{cpvqa} \\" in lines
    assert r"a & \textbf{75.0} & \textbf{100.0} & \textbf{50.0} \\" in lines
    assert r"b & \underline{50.0} & \underline{50.0} & \textbf{50.0} \\" in lines
    assert r"c & 0.0 & 0.0 & 0.0 \\" in lines and "Brackets" not in out.read_text()


def test_warnings_stay_out_of_the_data(runs, tmp_path, capsys):
    write_run(tmp_path / "d", [None])
    write_run(tmp_path / "e", [], record={"planned": 4})
    figure = tmp_path / "looks.pdf"
    assert main(["compare", runs, "--format", "csv", "--figure", str(figure)]) == 0
    out, err = capsys.readouterr()
    assert out.startswith("table,run,") and "warning: e on cpvqa is unfinished: 0 of 4" in err
    assert figure.read_bytes().startswith(b"%PDF")


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["nowhere"], "there is no folder nowhere"),
        (["--by", "colour"], "no level has the tag 'colour'; choose task"),
        (["--format", "xml"], "unknown format 'xml'"),
        (["--table", "best"], "unknown table 'best'"),
        (["--table", "stop"], "these runs give no stop table"),
        (["--metric", "f1"], "unknown metric 'f1'"),
        (["--baseline", "z"], "the baseline 'z' is not among these runs: a; b; c"),
        (["--detect", "0"], "a difference to detect"),
        (["--detect", "nan"], "a difference to detect"),
        (["--out", "t.xlsx"], "give --format"),
        (["--out", "a/summary.json"], "a run's own file"),
        (["--out", "a"], "is a folder"),
        (["--out", "a/run.json/t.md"], "is a file"),
        (["--figure", "f.jpg"], "must end in .pdf or .svg or .png"),
    ],
)
def test_a_mistake_gets_one_line(runs, flags, cause, capsys, monkeypatch):
    monkeypatch.chdir(runs)
    assert main(["compare", runs, *flags]) == 2
    out, err = capsys.readouterr()
    assert not out and len(err.splitlines()) == 1 and cause in err
