"""Counting contexts, and weighting the counts."""
