"""A label of 0.1.0 copied its event's start and box, which finds the event again."""

from typing import Any

from django.db import migrations


def link(apps: Any, schema_editor: Any) -> None:
    alias = schema_editor.connection.alias
    labels, events = (apps.get_model("events", n).objects.using(alias) for n in ("Label", "Event"))
    for label in labels.order_by("pk"):
        candidates = list(events.filter(run__recording=label.recording_id, start_s=label.start_s))
        # An event that was still open when it was labelled may have moved its box since.
        event = min(candidates, key=lambda e: _distance(e.box, label.box), default=None)
        if event:
            labels.filter(event=event).update(is_current=False)
            labels.filter(pk=label.pk).update(event=event)


def _distance(box: list[float], other: list[float]) -> float:
    return sum(abs(a - b) for a, b in zip(box, other, strict=True))


class Migration(migrations.Migration):
    dependencies = [("events", "0002_labels_of_events")]
    operations = [migrations.RunPython(link, migrations.RunPython.noop)]
