"""Errors, safe writing, threads, progress and resuming: what every layer needs."""
