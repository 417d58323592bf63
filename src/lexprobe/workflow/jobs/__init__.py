"""The jobs of each file in rules/."""
