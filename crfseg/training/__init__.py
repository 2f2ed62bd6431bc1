"""Making CRFs and taggers: from a corpus, or from another model."""
