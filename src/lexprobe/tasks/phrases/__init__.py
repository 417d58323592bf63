"""Benchmarks of phrases."""
