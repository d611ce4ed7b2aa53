"""Three-dimensional rooms, and what it takes to add a mechanism or a theme to `scenes`."""

import lazy_loader

# The public names stand in __init__.pyi. Each is imported when it is first used.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
