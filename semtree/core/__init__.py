"""Plain values: grammars, results, edits and settings. Nothing here imports torch."""
