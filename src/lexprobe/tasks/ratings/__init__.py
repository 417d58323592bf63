"""Predicting human ratings from vectors, and scoring the predictions."""
