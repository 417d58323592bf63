"""Tags, lemmas and dependency parses."""
