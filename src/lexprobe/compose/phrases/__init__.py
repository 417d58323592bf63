"""Short phrases: finding them in a corpus, and the models that are fitted to them."""
