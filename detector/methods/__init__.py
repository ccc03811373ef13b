"""The ways of turning pictures into block scores: each a proposer, and then a classifier."""

NAMES = TUNED, PAPER, VIBE = "tuned", "paper", "vibe"
DEFAULT = TUNED
