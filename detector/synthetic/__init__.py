"""Rendered smoke: for training, for tests and for the sample clip."""
