import tomllib

import pytest

from escape_eval.cli import main
from escape_eval.nlvr import Counts, sentence_figures, write_predictions
from escape_eval.runs import read_run
from tests.fakes import ScriptedModel
from tests.nlvr.corpus import config_for, play, write_split

# "A Surprising Failure? Multimodal LLMs and the NLVR Challenge": accuracy, TP, FN, FP, TN.
TABLE_1 = [
    (59.9, 2195, 1141, 1239, 1365),
    (49.9, 659, 2677, 300, 2304),
    (55.9, 3271, 65, 2555, 49),
    (58.0, 2248, 1088, 1406, 1198),
    (51.5, 1363, 1973, 907, 1697),
    (45.1, 738, 2598, 664, 1940),
    (59.7, 2144, 1200, 1192, 1404),
]


@pytest.mark.parametrize(("accuracy", "tp", "fn", "fp", "tn"), TABLE_1)
def test_table_1_follows_from_its_counts(accuracy, tp, fn, fp, tn):
    counts = Counts(tp=tp, fn=fn, fp=fp, tn=tn)
    assert counts.images == 5940
    assert round(100 * counts.accuracy, 1) == accuracy


@pytest.fixture(scope="module")
def episodes(tmp_path_factory):
    """Groups 1 and 2 are right; 3 is always "true"; 4 is right but for one unreadable reply."""
    folder = write_split(tmp_path_factory.mktemp("four"), range(1, 5))
    asked = dict.fromkeys("1234", 0)

    def script(images, text):
        group = text.split("Sentence ")[1][0]
        asked[group] += 1
        if group == "4" and asked[group] >= 12:  # Also when it is asked again.
            return "hmm"
        return "True." if group == "3" or asked[group] <= 6 else "No, it is false."

    return play(folder / "run", config_for(folder), ScriptedModel(script))[0]


def cells(counts):
    return counts.tp, counts.fn, counts.fp, counts.tn, counts.unanswered


def test_counts_accuracy_and_consistency_by_image_type(episodes):
    figures = sentence_figures(episodes)
    assert cells(figures.image_types["scatter"]) == (12, 0, 6, 6, 0)
    assert cells(figures.image_types["tower"]) == (12, 0, 0, 11, 1)
    assert (figures.all.accuracy, figures.all.consistency) == (41 / 48, 2 / 4)


def test_part_of_a_group_does_not_count_as_consistent(episodes):
    counts = sentence_figures(episode for episode in episodes if episode.strict).all
    assert (counts.accuracy, counts.groups, counts.partial_groups) == (1, 2, 2)
    assert sentence_figures(episodes[:5]).all.consistency is None


def test_the_csv_scores_the_same_by_the_official_rule(episodes, tmp_path):
    assert write_predictions(episodes, tmp_path / "p.csv") == 48
    rows = [line.split(",") for line in (tmp_path / "p.csv").read_bytes().decode().splitlines()]
    assert rows[0] == ["dev-1-0-0.png", "true"]
    assert rows[-1] == ["dev-4-1-5.png", "none"]
    assert sum(said == ("true", "false")[int(name.split("-")[2])] for name, said in rows) == 41


def test_a_run_ends_on_a_whole_group_shows_its_figures_and_can_grow(split, out, capsys):
    command = ["run", "--agent", "oracle", "--nlvr", str(split), "--out", str(out), "--episodes"]
    assert main([*command, "13"]) == 0
    row = next(line for line in capsys.readouterr().out.splitlines() if line.startswith("all"))
    assert row.split()[:3] == ["all", "24", "100.0"]
    assert row.split()[5:12] == ["12", "0", "0", "12", "0", "2", "100.0"]
    assert main([*command, "36"]) == main(["nlvr", "export", str(out)]) == 0
    assert "no score without all 240" in capsys.readouterr().err
    assert len((out / "predictions.csv").read_text().splitlines()) == 36


def test_other_runs_have_no_such_figures(out, capsys):
    suite = ["--suite", "tests.runs.players:TINY", "--episodes", "2"]
    assert main(["run", "--agent", "random", *suite, "--out", str(out)]) == 0
    assert main(["nlvr", "show", str(out)]) == main(["nlvr", "export", str(out)]) == 2
    assert "no finished episode" in capsys.readouterr().err
    assert not (out / "predictions.csv").exists()


def select(split, out, *more):
    file = out.with_name("candidates.toml")
    file.write_text('answer = ["$question $format", "$question \\"please\\"", "$question?"]')
    who = ["--model", "tests.nlvr.corpus:Picky", "--image-size", 32, "--candidates", file]
    return main([*map(str, ["nlvr", "select", "--nlvr", split, "--out", out, *who, *more])])


def families(folder):
    return {episode.family for episode in read_run(folder).episodes()}


def test_the_best_prompt_is_scored_on_other_groups(split, out, capsys):
    assert select(split, out, "--sample", 8) == 0
    assert '$question "please"' in capsys.readouterr().out.split("* ")[1].splitlines()[0]
    sampled, scored = families(out / "sample/2-direct"), families(out / "scored")
    assert (len(sampled), len(scored), sampled & scored) == (2, 18, set())
    chosen = tomllib.loads((out / "prompts/2.toml").read_text())["answer"]
    assert read_run(out / "scored").record.agent["prompts"]["answer"] == chosen


def test_a_sample_from_another_split_leaves_every_group_to_score(tmp_path, split, out):
    test = write_split(tmp_path / "test", range(1, 3), "test")
    assert select(test, out, "--sample", 4, "--sample-from", split) == 0
    assert families(out / "scored") == {"nlvr/1", "nlvr/2"}


@pytest.mark.parametrize(
    ("more", "cause"),
    [
        (["--sample", 25], "have 24 images to sample, not 25"),
        (["--style", "poetic"], "style"),
        (["--agent", "conformal"], "does not ask with one prompt"),
    ],
)
def test_a_selection_that_cannot_work_plays_nothing(split, out, capsys, more, cause):
    assert select(split, out, *more) == 2
    assert cause in capsys.readouterr().err
    assert not out.exists()
