"""Training an entity model."""
