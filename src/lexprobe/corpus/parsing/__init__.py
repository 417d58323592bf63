"""Tags, lemmas and dependency parses from a spaCy pipeline."""
