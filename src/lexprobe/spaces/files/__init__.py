"""Reading and writing other programs' vector files."""
