"""Readers of the items of benchmarks."""
