"""From the results of a file to a report: its counts, statistics and findings."""

PERIODS = ("day", "week", "month", "quarter", "year")  # into which a report divides time
