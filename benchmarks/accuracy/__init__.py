"""What the detector finds, out of fold. It needs the corpus, and keeps its traces in build/."""
