"""Cameras, their addresses, ignored areas and faults."""
