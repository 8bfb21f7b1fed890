"""Training: corpora, losses and the one loop that every recipe runs through."""
