"""Models that compose sentiment along a given parse, or word by word (Huang, Qian and Zhu)."""
