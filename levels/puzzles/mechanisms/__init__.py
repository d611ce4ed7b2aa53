"""The built-in mechanisms, one module each.

Codes: plain_code, colour_order, shape_order, size_order, roman_numerals, letter_code,
symbol_legend, counting, clock_faces, torn_note, keypad_path and digit_shift. A code has four
different symbols, so a blind guess is right once in 360 for counting, and at most once in 3,024 for
the others.

Sequences: trophy_order, bottle_levels, book_years and box_weights. The answer is never ABCD, so a
guess is right once in 23.

The number of close-ups tells the number of clues to a player who knows the dials.
"""

__all__: list[str] = []
