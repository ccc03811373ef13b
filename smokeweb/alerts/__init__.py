"""Gets each alarm, and each lasting fault, to a person."""
