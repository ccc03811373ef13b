"""Files on their way in, piece by piece, and the state of their analysis."""
