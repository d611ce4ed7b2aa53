"""Where the public names live. The package imports this when one is first used."""

from escape_eval.episode import play_episode
from escape_eval.log import Episode, Step
from escape_eval.room_metrics import RoomFigures, RoomResult, room_figures, room_result
