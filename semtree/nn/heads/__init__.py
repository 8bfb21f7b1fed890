"""From an encoder's vectors to the scores of trees, targets and documents."""
