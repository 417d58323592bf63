"""Dependency trees in one shape, whether a treebank or a parser gave them."""
