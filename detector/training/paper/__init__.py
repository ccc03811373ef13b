"""Trains the two stages of the `paper` detector."""

WIDTH = 1 / 12
"""The widest network that keeps up with 25 frames a second on one AVX2 core."""
STEPS = 6000
