"""Semantic-tree models: verdicts, trees, edits and questions."""
