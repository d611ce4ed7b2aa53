import json

import pytest

from agents.baselines import OracleAgent
from escape_env import EscapeRoomEnv, diagnose
from escape_eval.episode import play_episode
from levels import LevelError, load_levels
from levels.files.export import export_folders
from tests.zoomable import far_room


def test_an_exported_room_keeps_its_places_and_the_detail_that_its_clues_need(tmp_path):
    room = far_room(span=0.25, views=44)
    export_folders([room], tmp_path, size=32)
    (back,) = load_levels(tmp_path)
    assert {view.picture.draw(32).size for view in back.views} == {(128, 128)}
    assert back.views[3].picture.places() == room.views[3].picture.places() != {}
    # The deep zoom on scene1 would need more pixels than the file has.
    assert back.exit.solution.sightings == room.exit.solution.sightings[1:]
    episode = play_episode(EscapeRoomEnv(levels=[back], image_size=32), OracleAgent(), 0)
    assert episode.looks == 3 and diagnose(back.exit, episode.attempts[0]) == ()


def test_a_clue_too_fine_for_any_file_is_refused(tmp_path):
    with pytest.raises(LevelError, match="5,120 px"):
        export_folders([far_room(span=0.1)], tmp_path)


@pytest.mark.parametrize(
    ("places", "cause"),
    [({"scene9": [0, 0, 1, 1]}, "no view 'scene9'"), ({"scene2": [9, 9, 80, 80]}, "fractions")],
)
def test_a_wrong_place_is_named(tmp_path, places, cause):
    export_folders([far_room()], tmp_path, size=32)
    file = tmp_path / "00000" / "level.json"
    fields = json.loads(file.read_text())
    fields["views"]["scene1"]["places"] = places
    file.write_text(json.dumps(fields))
    with pytest.raises(LevelError, match=cause):
        load_levels(tmp_path)[0]
