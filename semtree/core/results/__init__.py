"""What a model returns, and the what-ifs that change it."""
