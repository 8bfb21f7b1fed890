"""Helpers that know nothing of sentiment."""
