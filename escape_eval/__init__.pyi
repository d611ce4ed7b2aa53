from .api import Results as Results, compare_runs as compare_runs, run as run
from .calibration.function import CalibratedFunction as CalibratedFunction, calibrate as calibrate
from .episode import play_episode as play_episode
from .log import Episode as Episode, Step as Step
from .room_metrics import (
    RoomFigures as RoomFigures,
    RoomResult as RoomResult,
    room_figures as room_figures,
    room_result as room_result,
)
