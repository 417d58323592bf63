"""The analysis of swept models."""
