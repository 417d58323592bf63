"""Whole sentences: the recursive autoencoder, and mixtures of many sparse rows."""
