"""Adapting a model to a domain, from unlabelled text. See docs/guides/adaptation.md."""
