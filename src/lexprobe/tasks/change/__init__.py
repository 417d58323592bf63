"""Semantic change between two corpora."""
