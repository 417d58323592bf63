"""Settings in words, for the methods section. Each module has the works that it cites."""
