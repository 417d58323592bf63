"""Finding a corpus's files, cutting them into shares, and reading those as text."""
