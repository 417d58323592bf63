"""Spaces from images and feature norms, and their fusion with text."""
