"""Precision, recall and F of a segmentation, and aligning two of them."""
