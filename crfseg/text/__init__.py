"""What is known about text before any model reads it."""
