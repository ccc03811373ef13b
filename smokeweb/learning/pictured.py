"""The labels that a retraining's report shows as pictures."""

from typing import NamedTuple

from django.db.models.fields.files import FieldFile

from smokeweb.events.models import Label
from smokeweb.learning.models import SiteModel

CHANGES = {
    "lost_smoke": "Smoke that it would miss",
    "lost_drills": "Places where it would miss simulated smoke",
    "quieted": "False alarms that it quiets",
    "recovered": "Missed smoke that it finds",
    "newly_false": "False alarms that it brings back",
    "still_false": "False alarms that remain",
    "still_missed": "Smoke that it still misses",
}
MOST_PICTURES = 12


class Change(NamedTuple):
    title: str
    total: int
    labels: list[Label]


def changes_of(model: SiteModel) -> list[Change]:
    lists = {
        name: keys for name, keys in model.report.get("changes", {}).items() if name in CHANGES
    }
    wanted = [key for keys in lists.values() for key in keys[:MOST_PICTURES]]
    labels = Label.objects.select_related("event", "lesson").in_bulk(wanted)
    pictured = {key: label for key, label in labels.items() if picture_of(label)}
    return [
        Change(title, len(keys), [pictured[key] for key in keys if key in pictured])
        for name, title in CHANGES.items()
        if (keys := lists.get(name))
    ]


def picture_of(label: Label) -> FieldFile | None:
    lesson = getattr(label, "lesson", None)
    return (label.event and label.event.frame) or (lesson and lesson.picture) or None
