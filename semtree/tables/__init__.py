"""Read and write files of reviews, a row at a time."""
