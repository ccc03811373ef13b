import os
from pathlib import Path

CHECKOUT = Path(__file__).parents[1]
FALSE_ALARMS = "fog-mountain-conifers.mp4", "cloud-sky-altocumulus.mp4", "cloud-sky-moon-veil.mp4"
"""Clear clips that the shipped model alarms on at high sensitivity."""


def find_corpus() -> Path | None:
    """SMOKEWEB_CORPUS, or else a folder named corpus beside the checkout or one level down."""
    given = os.environ.get("SMOKEWEB_CORPUS")
    nearby = [CHECKOUT.parent / "corpus", *sorted(CHECKOUT.parent.glob("*/corpus"))]
    folders = [Path(given).absolute()] if given else nearby
    return next((folder for folder in folders if os.path.isfile(folder / "clips.jsonl")), None)
