"""Where the public names live. The package imports this when one is first used."""

from levels.errors import LevelError, UserError
from levels.frozen import Frozen
from levels.loading import load_levels
from levels.picture import Picture, render
from levels.question import Fact, KeyStep, Question, Shortcut, Sighting, Solution
from levels.schema import Change, Item, Level, Lock, View
from levels.source import Source
from levels.suite import Draw, Suite, load_suite, register_suite, suite_names
