"""Whole rooms in three dimensions: a chain of locks, and the containers that they keep shut.

Each lock but the door hides something that the next one needs. It takes a code or order, a key of
its colour, or the prop that fits its latch. One more container has only a latch to press, and one
written clue shows only once its lamp is on. Some items open nothing.

Up to four locks have a code, each with its own mechanism at the room's rung, and a tag before each
prop names its lock. Such a lock responds once none of its clues is hidden, and takes 3 attempts, or
1 if it has under 300 answers. The dials `mechanism` and `task` choose the door's puzzle, except
that one which spans views fits in no container, and goes to the first lock. `places` is a minimum.
There are no branches or card mechanisms, and no `step_ratio`, since the plan is not known to be the
shortest.
"""

__all__: list[str] = []
