"""Benchmarks of sentences."""
