"""From a stream of text to tokens."""
