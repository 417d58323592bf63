"""What the rows and columns of a table of ratings mean."""
