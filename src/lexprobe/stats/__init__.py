"""Ranks, resamples and intervals, as functions on arrays."""
