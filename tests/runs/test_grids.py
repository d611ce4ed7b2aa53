"""Grids from flags, files and presets."""

import json

import pytest

from escape_eval.cli import main
from escape_eval.runs import Grid, read_grid, read_runs
from tests.api.server import ScriptedServer
from tests.runs.helpers import (
    FAULTY,
    READER,
    ROOT,
    SUITE,
    complaint,
    read,
    results,
    run,
    write_levels,
)
from tests.runs.players import Reader

CONFIG = f"""\
suites = "{SUITE}"
levels = ["rooms"]
episodes = 2
image_size = 32
agents = ["random", {{ name = "blind", label = "Blindé", options = {{ style = "steps" }} }}]

[[models]]
name = "{READER}"
"""


@pytest.fixture
def config(tmp_path):
    write_levels(tmp_path / "rooms", 3)
    (tmp_path / "grid.toml").write_text(CONFIG, encoding="utf-8")
    return tmp_path / "grid.toml"


def test_a_file_is_played_cell_by_cell_and_flags_override_it(config, out, capsys):
    loads = Reader.loads
    assert main(["run", str(config), "--episodes", "3", "--out", str(out)]) == 0
    assert Reader.loads == loads + 1
    runs = read_runs(out)
    assert [(r.config.agent_label, r.config.source.path) for r in runs] == [
        (label, path)
        for label in ("random", "Blindé")
        for path in (None, str(out.parent / "rooms"))
    ]
    assert [r.summary().episodes for r in runs] == [3] * 4
    assert [r.config.options for r in runs[1:3]] == [{}, {"style": "steps"}]
    rows = capsys.readouterr().out.splitlines()[1:]
    assert [row.split()[0] for row in rows] == [r.folder.name for r in runs]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_file_saved_on_windows_reads_the_same(config, encoding):
    clean = read_grid(config)
    config.write_text(CONFIG, encoding=encoding, newline="\r\n")
    assert read_grid(config) == clean


def test_a_stopped_grid_resumes_and_can_grow_but_not_shrink(out, faults, uninterrupted, capsys):
    (faults / "5.interrupt.once").touch()
    assert run(out, "--agent", "oracle") == 130
    assert run(out, "--agent", "random", "--agent", "oracle") == 0
    faulty, _, oracle = read_runs(out)
    assert results(faulty.folder) == uninterrupted and read(oracle.folder)["score"] == 1
    assert run(out, "--agent", "random") == 2
    assert "different grid (it has oracle" in complaint(capsys)
    assert run(out) == 2
    assert "holds a grid" in complaint(capsys)
    assert run(faulty.folder, "--agent", "random") == 2
    assert "holds a single run" in complaint(capsys)


def test_a_grid_that_moved_with_its_files_resumes_in_the_same_cells(tmp_path, capsys):
    old, new = tmp_path / "old", tmp_path / "new"
    for name in "ab":
        (old / name).mkdir(parents=True)
        (old / name / "p.toml").write_text(f'style_direct = "{name}: $shape."')
    agents = (f'{{ name = "blind", options = {{ prompts = "{name}/p.toml" }} }}' for name in "ab")
    (old / "g.toml").write_text(f"agents = [{', '.join(agents)}]")

    def play(home, episodes):
        flags = ["--model", READER, "--suite", SUITE, "--episodes", episodes, "--image-size", 32]
        return main([*map(str, ["run", home / "g.toml", *flags, "--out", home / "out"])])

    assert play(old, 1) == 0
    names = [found.folder.name for found in read_runs(old / "out")]
    old.rename(new)
    assert play(new, 2) == play(new, 2) == 0
    for name, letter, found in zip(names, "ab", read_runs(new / "out"), strict=True):
        assert (found.folder.name, found.config.options["prompts"]) == (
            name,
            f"{new}/{letter}/p.toml",
        )
        assert [launch.episodes for launch in found.record.launches] == [1, 1]
    (new / "b/p.toml").write_text('style_direct = "Other: $shape."')
    assert play(new, 2) == 2
    assert "different grid" in complaint(capsys)


def test_errors_in_one_cell_do_not_stop_the_next(out, faults):
    (faults / "0.error").touch()
    assert run(out, "--agent", "oracle", "--episodes", 2) == 1
    assert [(r.config.agent, r.summary().errors) for r in read_runs(out)] == [
        (FAULTY, 1),
        ("oracle", 0),
    ]


def test_a_model_that_is_wrong_for_the_last_cell_stops_the_first(out, capsys):
    blind_model = ["--model", READER, "--model-option", "sees_images=false"]
    assert run(out, "--agent", "multi-image", *blind_model, agent="blind") == 2
    assert "cannot see images" in complaint(capsys) and not out.exists()


@pytest.mark.parametrize(
    ("preset", "labels", "cells"),
    [
        ("table1", ["captions"], 12),
        ("table2", ["scene-captions"], 12),
        ("table3", ["captions", "captions+margin", "scene-captions", "scene-captions+margin"], 48),
        ("table4", ["scene-captions", "retrieval-captions", "retrieval"], 36),
        ("table5", ["multi-image"], 4),
    ],
)
def test_presets_have_the_rows_of_the_papers_tables(preset, labels, cells):
    grid = Grid(preset=preset, models=["hf:a", "hf:b"], captioners=["hf:c", "hf:d", "hf:e"])
    found = grid.cells()
    assert list(dict.fromkeys(cell.agent_label for cell in found)) == labels
    assert len(found) == cells and {cell.source.suite for cell in found} == {"cvqa", "cpvqa"}


def test_a_flag_sets_an_option_of_a_presets_agents():
    cells = Grid(preset="table3", models="hf:a", options={"caption_tokens": 8}).cells()
    assert {cell.options["caption_tokens"] for cell in cells} == {8}


def test_api_models_on_threads_record_what_a_serial_run_does(out, tmp_path, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "sk-private")

    def play(folder, *more):
        flags = ["--preset", "table4", "--suite", SUITE, "--episodes", 4, "--image-size", 32]
        flags += ["--model", "openai:m", "--base-url", server.url, "--revision", "june"]
        assert main([*map(str, ["run", *flags, "--no-cache", "--out", folder, *more])]) == 0
        return read_runs(folder)

    with ScriptedServer(answer=lambda request: "scene3 says 1111", latency=0.005) as server:
        serial = play(tmp_path / "serial", "--workers", 1)
        server.requests.clear()
        server.peak = 0
        threaded = play(out)
        asked = {request.text for request in server.requests}
    assert server.peak > 1 and len(threaded) == 3
    assert [results(r.folder) for r in threaded] == [results(r.folder) for r in serial]
    record = read(threaded[0].folder, "run.json")
    assert record["model"]["revision"] == record["config"]["model"]["revision"] == "june"
    assert "sk-private" not in json.dumps(record)
    (launch,) = record["launches"]
    assert launch["versions"]["gymnasium"] and launch["seconds"] > 0
    episodes = list(threaded[0].episodes())
    prompts = {prompt for episode in episodes for call in episode.calls for prompt in call.prompts}
    assert prompts and all(any(prompt in text for text in asked) for prompt in prompts)
    assert all(episode.tokens > 0 and episode.seconds > 0 for episode in episodes)


def test_the_manuals_examples_work(tmp_path, monkeypatch, capsys):
    page = (ROOT / "docs/experiments.md").read_text(encoding="utf-8")
    toml, python = (page.split(f"```{kind}\n")[1].split("```")[0] for kind in ("toml", "python"))
    monkeypatch.chdir(tmp_path)
    (tmp_path / "grid.toml").write_text(toml)
    assert len(read_grid("grid.toml").cells()) == (1 + 3 * 2) * 2
    names = {}
    exec(python, names)
    assert [row["outcome"] for row in names["first"]] == ["correct"] * 3
    assert [row["agent"] for row in names["results"]] == ["oracle"] * 3 + ["random"] * 3
    assert capsys.readouterr().out.startswith("Scores\n")
