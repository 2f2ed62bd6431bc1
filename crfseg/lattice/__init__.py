"""What every kind of model shares: the chain of labels, and decoding it."""
