"""Groups labels by place: the same part of the same camera's, or upload's, picture."""

from collections import defaultdict
from collections.abc import Iterable

from detector.results import Box
from smokeweb.events.models import Label


def places_of(labels: Iterable[Label]) -> dict[int, int]:
    """For each label's key, the key of the first label given at its place."""
    firsts: dict[object, list[tuple[int, Box]]] = defaultdict(list)
    places = {}
    for label in sorted(labels, key=lambda label: label.pk):
        box, footage = Box(*label.box), label.recording
        known = firsts[footage.camera_id, footage.upload_id, label.verdict]
        places[label.pk] = next((key for key, at in known if box.mostly_overlaps(at)), label.pk)
        if places[label.pk] == label.pk:
            known.append((label.pk, box))
    return places
