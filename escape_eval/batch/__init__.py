"""Play many episodes into a folder: on threads or on Ray, within a budget, resumably.

A finished log is in level order, and equals that of an uninterrupted run but for `seconds`. That
needs a model that repeats itself: a server may not, and nor do batches on a GPU in their last bits.
A folder takes one process at a time, and its lock dies with that process.
"""

__all__: list[str] = []
