"""Trains both stages. The only package that imports TensorFlow or scikit-learn."""

STAGE_ONE_STEPS = 16_000
