"""One HTML file with the figures of runs and a replay of each episode; and episodes as GIFs."""

from escape_eval.report.gif import write_gif
from escape_eval.report.page import write_report

__all__ = ["write_gif", "write_report"]
