"""What is made of a text whose gaps are decided."""
