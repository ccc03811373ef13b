"""Trains the networks and the SVM. The only package that imports TensorFlow or scikit-learn."""

STEPS = {"dncnn": 16_000, "onset": 16_000, "second-look": 3_200}
"""Each network, and how long the shipped one was trained."""
