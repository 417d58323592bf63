"""From tokens, and from the words that users type, to the words of a vocabulary."""
