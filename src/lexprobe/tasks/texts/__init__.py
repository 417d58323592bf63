"""The coherence of texts, and the cohesion of word lists."""
