"""Footage as timed, upright frames."""
