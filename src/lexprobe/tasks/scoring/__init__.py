"""What all benchmarks share: items, outcomes, metrics and tables."""
