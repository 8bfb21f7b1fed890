"""The runs of the Reviews page: kept on disk, and scored in the background."""
