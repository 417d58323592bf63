"""From a piece of a file to marked UTF-8 text, with a module for each family of formats."""
