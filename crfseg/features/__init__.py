"""Feature templates, and the attributes that they give each character."""
