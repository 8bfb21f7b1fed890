"""From corpora to one kind of training example."""
