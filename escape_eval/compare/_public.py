"""Where the public names live. The package imports this when one is first used."""

from escape_eval.compare.comparison import Comparison, compare
from escape_eval.compare.formats import render
