"""Vectors of phrases and sentences, made from those of their words."""
