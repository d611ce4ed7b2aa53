"""The gymnasium environment. Importing this package registers `EscapeRoom-v0`."""

import gymnasium
import lazy_loader

# The public names stand in __init__.pyi. Each is imported when it is first used.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)

gymnasium.register("EscapeRoom-v0", entry_point="escape_env.env:EscapeRoomEnv")
