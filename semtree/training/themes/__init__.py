"""Tune the theme encoder: `python -m semtree.training.themes`."""
