"""A training run: its batches, its loop and its checkpoints."""
