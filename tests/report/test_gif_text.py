import pytest
from PIL import Image

from escape_eval.report import frames, write_gif
from escape_eval.runs import read_run
from tests.play.helpers import QUESTION, write_levels
from tests.report.pages import play


@pytest.fixture
def written(monkeypatch):
    """Each line that is drawn, which must lie inside its frame."""
    lines, draw = [], frames.draw_text

    def noted(image, at, text, size, *args, **kwargs):
        assert at[0] + frames.text_width(text, size, "regular") < image.width
        assert at[1] + size / 2 < image.height
        lines.append(text)
        draw(image, at, text, size, *args, **kwargs)

    monkeypatch.setattr(frames, "draw_text", noted)
    return lines


def gif_of(question, folder):
    source = write_levels(folder / "levels", {**QUESTION, "id": "attic", "question": question})
    assert play(folder / "run", "random", "--levels", source.path) == 0
    return write_gif(read_run(folder / "run"), None, folder / "a.gif")


def test_long_text_is_whole_and_the_player_and_level_are_named(tmp_path, written, caplog):
    question = " ".join(f"Größe{number}" for number in range(150))
    with Image.open(gif_of(question, tmp_path)) as gif:
        assert gif.height > 600
    assert question in " ".join(written)
    assert "random on attic" in written
    assert "cannot draw" not in caplog.text


def test_scripts_that_cannot_be_drawn_are_spelled_and_warned_of(tmp_path, written, caplog):
    gif_of("Код 密 ש?", tmp_path)
    assert "Код [U+5BC6] [U+05E9]?" in written
    assert "cannot draw 2 of its characters" in caplog.text


def test_a_whole_room_names_the_lock_of_each_attempt(runs, tmp_path, written):
    write_gif(read_run(runs / "c"), None, tmp_path / "a.gif")
    locks = [written[at + 1].split(":")[0] for at, line in enumerate(written) if line == "LOCK"]
    assert locks == ["drawer", "drawer", "door"]
