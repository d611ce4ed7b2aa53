"""Runs that survive: play them, resume them, and read them back."""

from escape_eval.batch.resources import Resources
from escape_eval.runs.grid import Grid
from escape_eval.runs.grid_file import read_grid
from escape_eval.runs.launch import execute
from escape_eval.runs.sweep import execute_grid
from escape_eval.store.config import CalibrationSettings, RunConfig
from escape_eval.store.reader import Run, read_run, read_runs
from escape_eval.store.record import Guarantee, RunRecord
from escape_eval.store.summary import Figures, Summary

__all__ = [
    "CalibrationSettings",
    "Figures",
    "Grid",
    "Guarantee",
    "Resources",
    "Run",
    "RunConfig",
    "RunRecord",
    "Summary",
    "execute",
    "execute_grid",
    "read_grid",
    "read_run",
    "read_runs",
]
