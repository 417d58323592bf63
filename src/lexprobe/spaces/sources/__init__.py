"""The spaces of a study's `vectors:` that are made elsewhere."""
