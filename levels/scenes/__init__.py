"""Three-dimensional rooms, and what it takes to add a mechanism or a theme to `scenes`.

examples/custom_scene.py is a whole mechanism. Rooms, traps, assists, variants, key steps and checks
come with it. Lengths are metres, with y up and z towards the player. A `Prop` stands at one place
(0.40 wide, 0.26 high, 0.16 deep) and is made of `Thing`s, of which a clue has a `detail` of 0.012
to 0.018. For a theme, start from `dataclasses.replace(get_theme("study"), ...)`.

Specs, answers and evidence use plain IEEE arithmetic and rounded angles, so that they are the same
on every platform; colours may differ in the last bit. The renderer's loops compile once, and are
cached beside the package or in the user's cache folder, unless NUMBA_CACHE_DIR names another.
"""

import lazy_loader

# The public names stand in __init__.pyi. Each is imported when it is first used.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
