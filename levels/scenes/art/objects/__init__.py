"""The objects of the prop catalogue that have a model. None of them is ever clutter.

A model faces the front and has any size: it is scaled to where it is shown.
"""

import re

from levels.scenes.art.objects import hardware, household, pastimes
from levels.scenes.art.things import nautical, ornaments
from levels.scenes.spec import Kind

__all__: list[str] = []

# In the names of small things that could be taken for one of these.
LOOK_ALIKES = re.compile(
    "candle|candelabra|lamp|lantern|burner|bottle|decanter|demijohn|bread|plant|cactus|flower|tool"
    "|hourglass|top_hat|sea_shell|strongbox|trinket_box"
)
MODELS: dict[str, Kind] = {
    "key": hardware.door_key,
    "padlock": hardware.padlock,
    "hammer": hardware.hammer,
    "nail": hardware.nail,
    "screwdriver": hardware.screwdriver,
    "screw": hardware.screw,
    "wrench": hardware.wrench,
    "bolt": hardware.bolt,
    "battery": hardware.battery,
    "flashlight": hardware.flashlight,
    "light bulb": household.light_bulb,
    "lamp": household.empty_lamp,
    "matchbox": household.matchbox,
    "candle": household.unlit_candle,
    "corkscrew": household.corkscrew,
    "wine bottle": household.wine_bottle,
    "bread": household.slice_of_bread,
    "toaster": household.toaster,
    "watering can": household.watering_can,
    "plant": household.flower_in_a_pot,
    "coin": pastimes.coin,
    "piggy bank": pastimes.piggy_bank,
    "dart": pastimes.dart,
    "dartboard": pastimes.dartboard,
    "carrot": pastimes.carrot,
    "rabbit": pastimes.rabbit,
    "drumsticks": pastimes.drumsticks,
    "drum": pastimes.drum,
    "basketball": pastimes.basketball,
    "hoop": pastimes.hoop,
    "dice": pastimes.dice,
    "hourglass": ornaments.hourglass,
    "top hat": ornaments.top_hat,
    "seashell": nautical.sea_shell,
}
