"""Benchmarks of single words."""
