"""A grammar as a value: its definition, its files, its faults, and how two differ."""
