"""Timings and memory. `make bench` prints them; docs/performance.md has the method."""
