"""Manifests of labelled footage, and the figures that a detector earns on them."""
