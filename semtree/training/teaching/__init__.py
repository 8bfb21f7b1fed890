"""Adapt a trained model to a user's corrections, labelled texts or grammar."""
