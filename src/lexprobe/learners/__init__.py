"""Learners that map vectors onto ratings, and predict each word with that word held out."""
