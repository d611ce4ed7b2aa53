"""Files as people really have them: other encodings, exports of other tools, pasted text."""

import base64
import io
import json
import shutil
import struct

import numpy as np
import pytest
from PIL import Image, ImageOps, PngImagePlugin

from agents.prompts import Prompts
from escape_eval.runs import read_grid, read_run
from levels import LevelError, UserError, load_levels
from levels.files.export import export_folders
from levels.files.text import read_toml
from tests.files.writing import CODE, SAMPLES, read_level, read_table, write_level

HEAD = "task,question,answer,image\n"


def row(question, answer="2536"):
    return f'password,{question},"{answer}",pictures/a.png\n'


def asked(levels):
    return [level.exit.question.text for level in levels]


@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"]
)
def test_small_tables_read_exactly_and_only_a_code_page_is_warned_of(tmp_path, caplog, encoding):
    for text in ("Turn 90°?", "3 × 4", "¿Cuál es el código?", "ÉÉ", "<meta charset=utf-16> é"):
        assert asked(read_table(tmp_path, HEAD + row(text), encoding=encoding)) == [text]
    assert bool(caplog.text) == (encoding == "cp1252")


@pytest.mark.parametrize(
    ("encoding", "text"), [("gbk", "门的密码是多少"), ("cp1251", "Какой код?")]
)
def test_another_code_page_is_warned_of_and_can_be_stated(tmp_path, caplog, encoding, text):
    read_table(tmp_path, HEAD + row(text), encoding=encoding)
    assert "read as Windows-1252" in caplog.text and "--columns encoding=" in caplog.text
    caplog.clear()
    assert asked(load_levels(tmp_path / "table.csv", {"encoding": encoding})) == [text]
    assert not caplog.text
    for wrong, cause in (("utf-8", "not all of the table is utf-8"), ("hex", "unknown encoding")):
        with pytest.raises(LevelError, match=cause):
            load_levels(tmp_path / "table.csv", {"encoding": wrong})


def test_a_table_that_fits_no_usual_encoding_is_refused(tmp_path):
    with pytest.raises(LevelError, match=r"not readable as UTF-8.*--columns encoding="):
        read_table(tmp_path, HEAD + row("パスワードは？"), encoding="shift_jis")


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252", "utf-16-be"])
def test_an_accent_far_down_a_table_counts(tmp_path, encoding):
    text = HEAD + row("x" * 1000) * 100 + row("Café?")
    assert asked(read_table(tmp_path, text, encoding=encoding)[-1:]) == ["Café?"]


def choice(folder, options, answer, columns=None):
    cell = options.replace('"', '""')
    text = f'question,options,answer,image\nWhich?,"{cell}",{answer},pictures/a.png\n'
    return read_table(folder, text, columns)[0]


@pytest.mark.parametrize(
    ("cell", "second"),
    [
        ("['red' 'green'\n 'blue']", "green"),
        ("""['red' "it's  a 'b'" 'blue']""", "it's a 'b'"),
        ('["red" "green" "blue"]', "green"),
        ("[10 20 30]", "20"),
        ("[0.5  1.25 3.  ]", "1.25"),
        ("['none', 2, 'three']", "2"),
        ("('red', 'green', 'blue')", "green"),
        ("array(['red', 'green', 'blue'], dtype='<U5')", "green"),
        ("[np.str_('red'), np.str_('green'), np.str_('blue')]", "green"),
    ],
)
def test_a_printed_list_keeps_its_items_apart(tmp_path, cell, second):
    question = choice(tmp_path, cell, "B").exit.question
    assert question.options == ("A", "B", "C") and f"\nB. {second}\n" in question.text


def test_printed_lists_of_keys_and_pictures(tmp_path):
    keys = "[array(['scene2'], dtype=object) array(['pc', 'computer'], dtype=object)\n ['usb']]"
    for images in (
        "['pictures/a.png' 'pictures/b.png']",
        "[{'bytes': None, 'path': 'pictures/a.png'}\n {'bytes': None, 'path': 'pictures/b.png'}]",
    ):
        text = f'task,question,keys,images\nprop_usage,Where?,"{keys}","{images}"'
        level = read_table(tmp_path, text)[0]
        assert level.exit.solution.keys == (("scene2",), ("pc", "computer"), ("usb",))
        assert [view.picture.path.name for view in level.views] == ["a.png", "b.png"]


@pytest.mark.parametrize(
    ("options", "answer", "columns", "text", "truth"),
    [
        ("C|D|A|B", "B", {"answer_from_a": "answer"}, "Which?\nA. C\nB. D\nC. A\nD. B", "B"),
        ("C|D|A|B", "1", {"answer_from_0": "answer"}, "Which?", "D"),
        ("G|F", "B", None, "Which?\nA. G\nB. F", "B"),
        ("1|2", "B", None, "Which?\nA. 1\nB. 2", "B"),
        ("T|F", "F", None, "Which?", "F"),
    ],
)
def test_options_that_are_single_letters(tmp_path, options, answer, columns, text, truth):
    level = choice(tmp_path, options, answer, columns)
    export_folders([level], tmp_path / "out", 64)
    for lock in (level.exit, load_levels(tmp_path / "out")[0].exit):
        assert (lock.question.text, lock.solution.answer) == (text, truth)


@pytest.mark.parametrize(("options", "answer"), [("C|D|A|B", "B"), ("a|c|e|g", "(C)")])
def test_a_letter_that_could_be_a_place_or_a_text_is_refused(tmp_path, options, answer):
    with pytest.raises(LevelError, match=r"could be option .*answer_from_a=answer"):
        choice(tmp_path, options, answer)


@pytest.mark.parametrize(
    "cell", ["2,536.00", "2.536,00", "4:20:00 AM", "$2,536", "253600%", "12/10/1906", "#####"]
)
@pytest.mark.parametrize("question", ["What is the 4-digit code?", "What is the code?"])
def test_a_code_that_a_spreadsheet_reformatted_is_refused(tmp_path, question, cell):
    with pytest.raises(LevelError, match="a spreadsheet may have reformatted it"):
        read_table(tmp_path, HEAD + row(question, cell))[0]


def test_punctuation_that_may_be_meant_is_kept(tmp_path):
    rows = [
        (CODE["question"], "04:20"),
        (CODE["question"], "2-5-3-6"),
        ("What time is it?", "4:20 PM"),
        ("What is the password?", '=""4:20 PM""'),
    ]
    levels = read_table(tmp_path, HEAD + "".join(row(*each) for each in rows))
    answers = [level.exit.solution.answer for level in levels]
    assert answers == ["04:20", "2-5-3-6", "4:20 PM", "4:20 PM"]
    with pytest.raises(LevelError, match="'4:20' is not the 4-digit code"):
        read_table(tmp_path, HEAD + row(CODE["question"], "4:20"))[0]


@pytest.mark.parametrize("kind", ["PNG", "JPEG", "WEBP", "GIF", "BMP", "TIFF"])
@pytest.mark.parametrize("padding", [0, 2**17, 2**20])
def test_a_picture_in_a_cell_is_told_to_be_a_file(tmp_path, kind, padding):
    data = io.BytesIO()
    Image.new("RGB", (4, 4)).save(data, kind)
    cell = base64.b64encode(data.getvalue() + bytes(padding)).decode()
    tables = {
        "t.tsv": f"question\tA\tB\tanswer\timage\nWhich?\tred\tblue\tA\t{cell}\n",
        "t.jsonl": json.dumps(CODE | {"image": {"bytes": cell, "path": None}}),
    }
    for name, text in tables.items():
        with pytest.raises(LevelError, match="base64 or bytes, but pictures must be files"):
            read_table(tmp_path, text, name=name)[0]


def drawn(folder, name, image, **options):
    write_level(folder, scenes=[])
    image.save(folder / name, **options)
    return load_levels(folder)[0].views[0].picture.draw(64)


@pytest.mark.parametrize("suffix", ["png", "jpg", "webp", "tif"])
def test_every_orientation_is_turned_as_pillow_turns_it(tmp_path, suffix):
    image = Image.fromarray(np.random.default_rng(0).integers(0, 255, (4, 6, 3), np.uint8))
    for orientation in range(10):
        exif = Image.Exif()
        exif[274] = orientation
        ours = drawn(tmp_path, f"scene1.{suffix}", image, exif=exif)
        with Image.open(tmp_path / f"scene1.{suffix}") as stored:
            assert np.array_equal(ours, ImageOps.exif_transpose(stored))


ODD_TAGS = struct.pack("<IHHHIHHHHI4sI", 8, 2, 274, 3, 1, 6, 0, 282, 2, 3, b"72", 0)


@pytest.mark.parametrize("name", ["scene1.jpg", "scene1.png", "scene1.webp"])
@pytest.mark.parametrize(
    ("exif", "size"),
    [(b"II*\0" + ODD_TAGS, (4, 6)), (b"not a TIFF header", (6, 4)), (b"II*\0", (6, 4))],
)
def test_odd_or_damaged_exif_does_not_stop_a_photo(tmp_path, name, exif, size):
    assert drawn(tmp_path, name, Image.new("RGB", (6, 4)), exif=b"Exif\0\0" + exif).size == size


def test_large_metadata_loads_and_is_left_behind(tmp_path):
    notes = PngImagePlugin.PngInfo()
    notes.add_itxt("XML:com.adobe.xmp", "x" * 2**21, zip=True)
    red = Image.new("RGB", (6, 4), "red")
    image = drawn(tmp_path, "scene1.png", red, icc_profile=bytes(2**21), pnginfo=notes)
    assert (image.getpixel((0, 0)), image.info) == ((255, 0, 0), {})


def test_a_very_long_picture_is_refused(tmp_path):
    with pytest.raises(LevelError, match="a side is over the limit of 1,000,000 pixels"):
        drawn(tmp_path, "scene1.png", Image.new("1", (1_000_001, 1)))


def pasted(text):
    return f"```text\n{text}\n```\n".replace("\n", "\n\xa0\u200b", 1)


def test_pasted_json_and_toml_load_and_their_strings_stay_as_they_are(tmp_path):
    assert read_level(tmp_path / "a", pasted(json.dumps(CODE))).exit.solution.answer == "2536"
    text = 'a\xa0=\xa0"x\xa0[" # it\'s\nb = """\n```\n"\xa0""""\nc = \'\'\'\xa0\\\'\'\'\nd\xa0= 1.5'
    (tmp_path / "a.toml").write_text(pasted(text), "utf-8")
    expected = {"a": "x\xa0[", "b": '```\n"\xa0"', "c": "\xa0\\", "d": 1.5}
    assert read_toml(tmp_path / "a.toml", 1000) == expected


def test_a_pasted_record_of_a_run_loads(tmp_path):
    sample = next(SAMPLES.parent.rglob("run.json"))
    shutil.copy(sample, tmp_path)
    (tmp_path / "run.json").write_text(pasted(sample.read_text("utf-8")), "utf-8")
    assert read_run(tmp_path).record == read_run(sample.parent).record


DEEP = "[" * 5000 + "]" * 5000
TOO_DEEP, FENCE = "the limit is 200 levels", "Markdown fence"


@pytest.mark.parametrize("read", [Prompts, read_grid])
@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (f"a = {DEEP}", TOO_DEEP),
        ("a = " + "{a = " * 5000, TOO_DEEP),
        ("a." * 5000 + "a = 1", TOO_DEEP),
        ("[" + '"a".' * 5000 + "a]", TOO_DEEP),
        ("Here it is:\n```toml\na = 1\n```", FENCE),
        ("a = “x”", "curly quotation marks"),
    ],
    ids=range(6),
)
def test_toml_that_cannot_load_names_the_cause(tmp_path, read, text, cause):
    (tmp_path / "a.toml").write_text(text, "utf-8")
    with pytest.raises(UserError, match=f"a.toml.*{cause}"):
        read(tmp_path / "a.toml")


@pytest.mark.parametrize(
    ("text", "cause"),
    [(f'{{"a": {DEEP}}}', TOO_DEEP), ("Here it is:\n```json\n{}\n```", FENCE)],
    ids=range(2),
)
def test_json_that_cannot_load_names_the_cause(tmp_path, text, cause):
    with pytest.raises(UserError, match=f"level.json.*{cause}"):
        read_level(tmp_path, text)
    (tmp_path / "run.json").write_text(text, "utf-8")
    with pytest.raises(UserError, match=f"run.json.*{cause}"):
        read_run(tmp_path)


@pytest.mark.parametrize(
    ("more", "cause"),
    [
        ({"foils": [[f"thing {n}"] for n in range(2001)]}, "2,001 names is over the limit"),
        ({"shortcuts": [{"kind": "echo", "answer": "1"}] * 101}, "at most 100 items"),
        ({f"note{n}": "" for n in range(1000)}, "1,003 fields is over the limit"),
        ({"hints": [[]] * 500}, "; and 490 more$"),
    ],
    ids=range(4),
)
def test_a_level_that_would_take_long_to_check_is_refused(tmp_path, more, cause):
    with pytest.raises(LevelError, match=cause):
        read_level(tmp_path, CODE | more)
