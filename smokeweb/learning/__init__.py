"""Each site's own models, and what they are trained from."""
