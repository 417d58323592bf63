"""Sparse matrices on disk, and their products."""
