"""Reading and fetching the public corpora."""
