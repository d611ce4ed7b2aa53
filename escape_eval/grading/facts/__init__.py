"""The fact judge. It checks claims against what a level's facts say, with no model.

A step is wrong if any claim in it is untrue, even one that follows from an earlier slip. A key step
is found if all its facts are stated. Questions and suppositions claim nothing, and a step with no
readable claim gets no verdict.

It knows nothing of furniture, does not follow a pronoun into another sentence, can tie the terms of
two clauses together, and reads the first 2,000 characters of a step. On `figures`, `sentences` and
users' facts it needs a fact's own words. On `scenes` it misreads corrections, wires, mazes and
more.
"""

__all__: list[str] = []
