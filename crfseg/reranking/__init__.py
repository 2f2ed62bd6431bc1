"""The second stage: where the CRF is in doubt, it chooses among the CRF's best paths."""
