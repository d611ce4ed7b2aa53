"""The gymnasium environment. Importing this package registers `EscapeRoom-v0`."""

import gymnasium

gymnasium.register("EscapeRoom-v0", entry_point="escape_env.env:EscapeRoomEnv")
