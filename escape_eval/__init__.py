"""Runs, logs, statistics, reports and the `escape` command."""
