from .errors import LevelError as LevelError, UserError as UserError
from .frozen import Frozen as Frozen
from .loading import load_levels as load_levels
from .picture import Picture as Picture, render as render
from .question import (
    Fact as Fact,
    KeyStep as KeyStep,
    Question as Question,
    Shortcut as Shortcut,
    Sighting as Sighting,
    Solution as Solution,
)
from .schema import (
    Button as Button,
    Change as Change,
    Item as Item,
    Level as Level,
    Lock as Lock,
    View as View,
)
from .source import Source as Source
from .suite import (
    Draw as Draw,
    Suite as Suite,
    load_suite as load_suite,
    register_suite as register_suite,
    suite_names as suite_names,
)
