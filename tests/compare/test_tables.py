import json
from pathlib import Path

import pytest

from escape_eval.cli import main
from levels.question import Question, Solution
from levels.schema import Lock
from tests.compare.logs import episode, figures, write_run

SAMPLE = Path(__file__).parents[1] / "samples" / "comparison-v1.json"
PROMISE = {"holds": True, "alpha": 0.1, "rooms": 39, "claim": "P(wrong commit) <= 0.1, on average"}


def test_errors_are_in_no_score(tmp_path):
    found = figures(write_run(tmp_path / "a", [1, 1 / 3, 0, None, None]))
    (row,) = found["scores"]
    assert (row["episodes"], row["errors"], row["note"]) == (3, 2, "unfinished")
    assert (row["score"]["value"], row["strict"]["value"]) == pytest.approx((4 / 9, 1 / 3))
    assert (found["outcomes"][0]["wrong"], found["outcomes"][0]["errors"]) == (2, 2)
    assert "2 of 5 episodes ended in an error" in found["warnings"][0]


def test_pairs_use_common_levels_and_warn_of_the_rest(tmp_path):
    write_run(tmp_path / "a", [1] * 8 + [0] * 4)
    changed = episode(7, 1, fingerprint="another picture")
    write_run(tmp_path / "b", [0] * 7 + [changed, None])
    found = figures(tmp_path)
    (pair,) = found["pairs"]
    assert (pair["common"], pair["difference"]["value"], pair["verdict"]) == (7, 1, "better")
    assert pair["p"] == pytest.approx(2 / 2**7)
    assert "different levels (a 12, b 8; 7 common to all)" in found["warnings"][0]


def test_variants_count_as_one_room(tmp_path):
    for name, scores in (("a", [1, 1, 1] * 4), ("b", [0, 1, 0] * 4)):
        tags = [{"variant": variant} for variant in ("original", "keep", "change")] * 4
        played = [episode(n, s, family=str(n // 3), tags=tags[n]) for n, s in enumerate(scores)]
        write_run(tmp_path / name, played)
    found = figures(tmp_path)
    assert found["scores"][0]["score"]["low"] == pytest.approx(0.025**0.25)
    assert (found["pairs"][0]["rooms"], found["pairs"][0]["p"]) == (4, pytest.approx(2 / 2**4))
    row = found["variants"][1]
    assert (row["keep_differing"], row["change_differing"], row["change_pairs"]) == (4, 0, 4)
    assert [row["all_correct"]["value"] for row in found["variants"]] == [1, 0]


def test_holm_covers_every_pair_and_a_baseline_makes_fewer(tmp_path):
    for name, right in (("a", 0), ("b", 6), ("c", 6)):
        write_run(tmp_path / name, [1] * right + [0] * (12 - right))
    first, _, last = figures(tmp_path)["pairs"]
    assert first["p"] < 0.05 < first["p_holm"] == pytest.approx(3 * first["p"])
    assert (first["verdict"], last["p"]) == ("unclear", 1)
    for baseline in ("a", str(tmp_path / "a")):
        pairs = figures(tmp_path, baseline=baseline)["pairs"]
        assert [(p["run"], p["against"]) for p in pairs] == [("b", "a"), ("c", "a")]
        assert pairs[0]["p_holm"] == pytest.approx(2 * first["p"])
    wide, narrow = (figures(tmp_path, detect=d)["pairs"][0]["rooms_needed"] for d in (0.2, 0.05))
    assert narrow > 10 * wide


@pytest.mark.parametrize(("rooms", "shown"), [(5, False), (12, True)])
def test_the_rooms_needed_are_explained_only_when_shown(tmp_path, capsys, rooms, shown):
    write_run(tmp_path / "a", [1] * rooms)
    write_run(tmp_path / "b", [1] + [0] * (rooms - 1))
    assert main(["compare", str(tmp_path), "--table", "pairs"]) == 0
    assert ("The last column" in " ".join(capsys.readouterr().out.split())) == shown


def test_groups_by_any_tag_stand_beside_chance(tmp_path):
    def choice(options):
        question = Question(task="choice", text="Which?", options=tuple(options))
        return Lock(question=question, solution=Solution(answer="A"))

    played = [
        episode(0, 1, lock=choice("ABCD"), tags={"size": "10"}),
        episode(1, 0, lock=choice("ABCDEFGH"), tags={"size": "10"}),
        episode(2, 1, lock=choice("ABCD"), tags={"size": "9"}),
        episode(3, 1),
    ]
    write_run(tmp_path / "a", played)
    write_run(tmp_path / "b", played)
    found = figures(tmp_path, by="size", test_groups=True)
    groups = [(g["group"], g["score"]["value"], g["chance"]) for g in found["groups"][:3]]
    assert groups == [("9", 1, 0.25), ("10", 0.5, 0.1875), ("(none)", 1, None)]
    assert (found["grid"][-1]["agent"], found["grid"][-1]["cpvqa: 10"]) == ("chance", 0.1875)
    assert [pair["group"] for pair in found["pairs"]] == ["all", "9", "10", "(none)"]
    assert figures(tmp_path, by="task,size")["groups"][0]["group"] == "choice / 9"


def test_a_grid_has_a_row_for_each_agent_and_model(tmp_path):
    for model, score in (("hf:org/small", 0), ("hf:org/large", 1)):
        for suite in ("cvqa", "cpvqa"):
            played = [
                episode(n, s, task=task, fingerprint=f"{suite}{n}")
                for n, (s, task) in enumerate(
                    [(score, "sequence"), (1, "password"), (1, "password")]
                )
            ]
            write_run(tmp_path / f"{score}{suite}", played, "captions", suite, model=model)
    found = figures(tmp_path)
    small, large = found["grid"]
    assert (small["model"], large["model"], found["warnings"]) == ("small", "large", [])
    assert list(small)[3:6] == ["cpvqa: all", "cpvqa: password", "cpvqa: sequence"]
    assert [small[key]["value"] for key in list(small)[3:]] == pytest.approx([2 / 3, 1, 0] * 2)
    assert len(found["pairs"]) == 2


def test_runs_on_other_suites_are_warned_of_and_not_tested(tmp_path):
    write_run(tmp_path / "a", [1, 0] * 6)
    write_run(tmp_path / "b", [episode(0, 1, fingerprint="other")], suite="cvqa")
    found = figures(tmp_path)
    assert "pairs" not in found and "different levels (cpvqa; cvqa)" in found["warnings"][0]
    assert [row["run"] for row in found["power"]] == ["a"]


def test_namesakes_are_told_apart(tmp_path):
    write_run(tmp_path / "a", [1], "conformal", record={"rule": {"alpha": 0.1}})
    write_run(tmp_path / "b", [1], "conformal", record={"rule": {"alpha": 0.2}})
    write_run(tmp_path / "c", [1], "human")
    write_run(tmp_path / "d", [1], "human")
    names = [row["run"] for row in figures(tmp_path)["scores"]]
    assert names == ["conformal alpha=0.1", "conformal alpha=0.2", "human (c)", "human (d)"]


def ruled(folder, **record):
    endings = [(1, "committed")] * 3 + [
        (0, "committed"),
        (0, "forced"),
        (0, "forced"),
        (1, "forced"),
    ]
    played = [episode(n, *ending) for n, ending in enumerate([*endings, (1, "forced")])]
    return write_run(folder, played, record=record)


def test_the_bound_comes_with_what_it_does_not_cover(tmp_path):
    ruled(tmp_path / "a", guarantee=PROMISE)
    ruled(
        tmp_path / "b", guarantee={"holds": False, "caveats": ["other prompts"]}, trained_levels=3
    )
    found = figures(tmp_path)
    kept, void = found["stop"]
    assert (kept["bound"], void["bound"]) == ("P(wrong commit) <= 0.1", "not guaranteed")
    assert (kept["wrong_commits"]["value"], kept["wrong_given_commit"]["value"]) == (1 / 8, 1 / 4)
    assert (kept["commits"], kept["forced"], kept["forced_errors"]) == (4, 4, 2)
    assert found["scores"][1]["note"] == "not guaranteed, trained on these levels"
    assert found["warnings"][-1] == "b on cpvqa is not guaranteed: other prompts"


def test_json_keeps_every_figure_of_version_1(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    ruled(Path("a"), guarantee=PROMISE)
    write_run(Path("b"), [1, 0, 0, 0, None, 1 / 3, 0, 0])
    found, sample = figures("a", "b"), json.loads(SAMPLE.read_text())
    assert sample["version"] == 1
    for name, rows in sample["tables"].items():
        for old, new in zip(rows, found[name], strict=True):
            assert {key: new[key] for key in old} == {k: pytest.approx(v) for k, v in old.items()}


def test_whole_rooms_sentences_and_grades(tmp_path):
    suites = ["--suite", "rooms,depth=2", "--suite", "sentences", "--suite", "starter"]
    more = ["--episodes", "4", "--image-size", "64", "--out", str(tmp_path)]
    assert main(["run", "--agent", "oracle", *suites, *more]) == 0
    assert main(["grade", str(tmp_path / "oracle__starter")]) == 0
    found = figures(tmp_path)
    (rooms,), (grades,), sentences = found["rooms"], found["grades"], found["sentences"][0]
    assert (rooms["escape_rate"]["value"], rooms["step_ratio"], rooms["episodes"]) == (1, 1, 4)
    assert (sentences["tp"] + sentences["tn"], sentences["consistency"]["value"]) == (4, 1)
    saved = json.loads((tmp_path / "oracle__starter/grades/facts.json").read_text())["summary"]
    assert (grades["judge"], grades["graded"], grades["note"]) == ("facts", 4, None)
    assert grades["recall"]["value"] == pytest.approx(saved["recall"] / 100)
    log = tmp_path / "oracle__starter/episodes.jsonl"
    log.write_text(log.read_text().splitlines()[0] + "\n")
    assert figures(tmp_path)["grades"][0]["note"] == "stale"
