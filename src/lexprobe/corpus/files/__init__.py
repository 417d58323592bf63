"""What a corpus's files are, and how they are cut into shares."""
