"""From a matrix of weights to vectors."""
