"""Teaching a CRF with what a slower, better model makes of unlabelled text."""
