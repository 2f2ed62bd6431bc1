"""Recipes: runs that train models and score them, with their store, tables and plots."""
