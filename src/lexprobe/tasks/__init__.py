"""Benchmarks, and other uses of a space."""
