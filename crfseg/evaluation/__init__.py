"""Scores, comparisons and experiments."""
