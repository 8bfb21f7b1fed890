"""Work on whole files of reviews."""
