from .art.locks import dial_places as dial_places
from .ladder import Difficulty as Difficulty
from .mechanism import (
    Answers as Answers,
    Design as Design,
    Mechanism as Mechanism,
    Prop as Prop,
    Sight as Sight,
    codes as codes,
    of_kind as of_kind,
)
from .mechanisms import register_mechanism as register_mechanism
from .mesh import Mesh as Mesh, Paint as Paint, join as join, surface as surface
from .solids import ball as ball, box as box, extrude as extrude, lathe as lathe, tube as tube
from .spec import Thing as Thing
from .theme import Theme as Theme, get_theme as get_theme, register_theme as register_theme
