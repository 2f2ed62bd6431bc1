"""Distilling what a slower, better model makes of unlabelled text into a CRF."""
