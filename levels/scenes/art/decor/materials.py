"""The paints that decor shares."""

from levels.scenes.art.decor.patterns import HAZARD, PEELED, ROUGH, TWIST
from levels.scenes.art.paints import BRASS, IRON, MOTTLE
from levels.scenes.mesh import Paint

GILT = BRASS._replace(gloss=0.45, metal=0.7)
WROUGHT = IRON._replace(colour="#4a4a50")
TRIM = Paint("trim", gloss=0.2)
STONE = Paint("trim", ROUGH, gloss=0.05)
LOG = Paint("wall", PEELED, gloss=0.2)
ROPE = Paint("#d2b47c", TWIST, gloss=0)
BONE = Paint("#eadfc2", MOTTLE, gloss=0.2)
ENAMEL = Paint("#eef1ee", gloss=0.6)
SIGNAL_RED = Paint("#c8352c", gloss=0.6)
STRIPED = Paint(texture=HAZARD, gloss=0.2)
SHADOW = Paint("#1f1d22", gloss=0)
DARK_GLASS = Paint("#22343f", gloss=0.9)
FROSTED = Paint("#ffeec6", gloss=0.4, glow=0.95)
AMBER = Paint("#ffd98c", gloss=0.4, glow=1.3)
DAYLIGHT = Paint("#f0fbff", glow=1.6)
