"""The ways of turning pictures into block scores, each behind the protocol in `base`."""

NAMES = ("tuned",)
DEFAULT = "tuned"
