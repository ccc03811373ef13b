"""A site's events and faults over time."""
