"""Compare runs: intervals, paired tests, and tables in five formats."""
