"""Scoring a segmenter, listing its errors, and comparing several."""
