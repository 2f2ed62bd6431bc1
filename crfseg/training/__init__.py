"""Making CRFs: from a corpus, or from another model."""
