"""Named entities: a CRF over the tagged words of a text, or over its characters."""
