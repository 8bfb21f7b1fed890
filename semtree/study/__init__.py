"""The study: the papers' experiments as runs of our code, and what they show."""
