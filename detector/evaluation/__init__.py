"""Manifests of labelled footage, and the figures that a detector earns on them."""

FOLDS = 4
"""Into which scenes are dealt, where nothing says otherwise."""
