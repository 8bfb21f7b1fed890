"""From the results of a file to a report: its counts, statistics and findings."""
