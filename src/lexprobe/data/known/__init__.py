"""The entries of the catalogue, by kind."""
