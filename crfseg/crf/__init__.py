"""The CRF as it is stored and decoded: a row of scores for each n-gram."""
