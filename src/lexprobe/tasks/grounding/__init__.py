"""What vision adds to a text space."""
