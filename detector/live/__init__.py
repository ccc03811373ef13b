"""Cameras: their feeds, their health, and the detector's loop over footage that has no end."""
