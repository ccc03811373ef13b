"""Fits a site's own classifier to its labels, and decides whether it is safe to use."""

MOST_PLACES = 40
"""Labels teach at the latest so many places of each kind. All smoke labels guard, however old."""
