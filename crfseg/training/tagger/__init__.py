"""Training a part-of-speech tagger."""
