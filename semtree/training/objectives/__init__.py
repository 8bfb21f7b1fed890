"""From training examples to losses."""
