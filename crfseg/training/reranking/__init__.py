"""Training a reranker on the doubts of a CRF about text that it has not learnt from."""
