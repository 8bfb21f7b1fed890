"""A training run: its recipe, its loop and its checkpoints."""
