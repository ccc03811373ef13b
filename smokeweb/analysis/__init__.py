"""Runs the detector and the transcoder in child processes, and records what they report."""
