import json

import pytest
from PIL import Image

from benchmarks import fairness

SUITES = ["cpvqa,mechanism=torn_note", "cpvqa,mechanism=torn_note,decoys=1"]


def test_a_pack_is_blind_and_is_marked_against_its_key(tmp_path, capsys):
    pack, key_file = tmp_path / "pack", tmp_path / "key.json"
    fairness.main(["export", *SUITES, "--pool", "30", "--out", str(pack), "--key", str(key_file)])
    key = json.loads(key_file.read_text())
    assert {entry["tags"]["clues"] for entry in key.values()} == {"2", "3", "4"}
    assert sum("decoys=1" in entry["id"] for entry in key.values()) == 1
    for folder, entry in key.items():
        assert {path.name for path in (pack / folder).iterdir()} == {"question.txt", "sheet.png"}
        told = (pack / folder / "question.txt").read_text()
        assert told.startswith(entry["question"]["text"])
        assert entry["solution"]["answer"] not in told
        with Image.open(pack / folder / "sheet.png") as sheet:
            assert sheet.width >= 3 * 512

    answers = {"001": {"answer": key["001"]["solution"]["answer"]}, "002": {"answer": "1111"}}
    (pack / "answers.json").write_text(json.dumps(answers), encoding="utf-8-sig")
    fairness.main(["score", str(pack / "answers.json"), "--key", str(key_file)])
    printed = capsys.readouterr().out
    assert (printed.count("WRONG"), printed.splitlines()[-1]) == (2, "all: 1 of 3")


def test_the_key_cannot_go_in_the_pack(tmp_path):
    with pytest.raises(SystemExit, match="outside the pack"):
        fairness.main(["export", "cpvqa", "--out", str(tmp_path), "--key", f"{tmp_path}/key.json"])
