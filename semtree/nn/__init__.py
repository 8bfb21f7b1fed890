"""The neural networks that turn words into potentials."""
