"""What a run would ask of its models, found without calling one.

The real agent plays five levels against stand-ins that answer at once, never give a readable
answer, or only look around. A token is taken as between 3 characters and a word, and an image of
512 px as 64 to 1,120 tokens unless `--image-tokens` says.
"""

__all__: list[str] = []
