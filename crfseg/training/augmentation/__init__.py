"""Data augmentation: new labelled sentences, made by putting listed words into old ones."""
