"""From the texts of a file to a result for each row: in chunks, resumable, and on a cluster."""
