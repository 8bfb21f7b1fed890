"""Measure a model's verdicts and trees on the corpora, through its public interface."""
