from .comparison import Comparison as Comparison, compare as compare
from .formats import render as render
