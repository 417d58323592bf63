"""What all benchmarks share: items, outcomes, metrics, tables and figures."""
