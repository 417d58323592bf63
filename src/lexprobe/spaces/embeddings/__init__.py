"""SGNS and GloVe."""
