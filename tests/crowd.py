"""Fills the database with a year of one busy site, faster than the product could."""

import uuid
from datetime import timedelta
from itertools import islice

UNACKNOWLEDGED, LABELLED_EVERY, FAULTS_A_CAMERA = 200, 10, 100
VERDICTS = "false_alarm", "smoke", "expected"


def paths(event, site=1, camera=1):
    pages = "", "history/", "review/", "review/?verdict=smoke", "review/?page=100", "models/"
    pages += "uploads/", "alerts/", "alert-rules/new/", "settings/", f"history/?camera={camera}"
    pages += "history/?verdict=smoke", "history/?kind=fault", "history/?since=2020-01-01"
    lists = (
        "sites",
        "cameras",
        "uploads",
        "events",
        f"events?site={site}",
        f"events?camera={camera}",
    )
    lists += (f"cameras/{camera}/faults",)
    lists += tuple(f"sites/{site}/{own}" for own in ("labels", "models", "alerts", "alert-rules"))
    return [
        *("/", "/system/", f"/cameras/{camera}/", f"/events/{event}/"),
        *(f"/sites/{site}/{page}" for page in pages),
        *(f"/api/v1/{own}" for own in lists),
    ]


def fill(events, cameras):
    """Each event has its recording, run and alert. Returns the newest one's id."""
    from django.db import transaction
    from django.utils import timezone

    from smokeweb.alerts.models import Alert, Rule, Target
    from smokeweb.cameras.models import Camera, Fault
    from smokeweb.events.models import Event, Label, Recording, Run
    from smokeweb.sites.models import Site

    now, site = timezone.now(), Site.objects.create(name="Region", timezone="Europe/Madrid")
    (model := Camera()).seal("rtsp://127.0.0.1:9/a", "")
    made = (Camera(site=site, name=f"Camera {n}", sealed=model.sealed) for n in range(cameras))
    ids = [camera.pk for camera in Camera.objects.bulk_create(made)]
    site.cameras.update(created_at=now - timedelta(days=365))
    rule = Rule(site=site, service="Webhook", fault_after_s=86_400)
    rule.seal(Target("http://127.0.0.1:9/", ""))
    rule.save()
    key_of = [uuid.UUID(int=site.pk << 64 | n) for n in range(events)]
    time_of = [now - timedelta(days=365) * (1 - n / events) for n in range(events)]
    box, every = [0.2, 0.2, 0.5, 0.6], range(events)

    def verdict_of(n):
        return "" if n % LABELLED_EVERY else VERDICTS[n % 3]

    def own(n):
        return {"id": key_of[n], "camera_id": ids[n % cameras]}

    spans = {"start_s": 0, "end_s": 9, "box": box}
    with transaction.atomic():
        _insert(Recording(site=site), (own(n) | {"started_at": time_of[n]} for n in every))
        run = Run(detector="tuned", alarm_score=0.9, seconds=20, created_at=now)
        _insert(run, ({"id": key, "recording_id": key} for key in key_of))
        _insert(
            Event(
                site=site, number=1, alarm_s=2, peak_s=3, score=0.97, frame="a", vci="b", **spans
            ),
            (
                own(n)
                | dict.fromkeys(("started_at", "ended_at"), time_of[n])
                | {"run_id": key_of[n], "verdict": verdict_of(n)}
                | {"acknowledged_at": time_of[n] if n < events - UNACKNOWLEDGED else None}
                for n in every
            ),
        )
        _insert(
            Label(created_at=now, site=site, **spans),
            (
                {"recording_id": key_of[n], "event_id": key_of[n], "verdict": verdict_of(n)}
                for n in every[::LABELLED_EVERY]
            ),
        )
        _insert(
            Alert(site=site, rule=rule, kind="smoke.detected", data={}, state="sent", due_at=now),
            (
                own(n) | {"event_id": key_of[n], "created_at": time_of[n]}
                for n in every[-events // 5 :]
            ),
        )
        step = max(1, events // (cameras * FAULTS_A_CAMERA)) | 1
        _insert(
            Fault(site=site, kind="offline"),
            (
                {"camera_id": ids[n % cameras], "started_at": time_of[n]}
                | {"ended_at": min(now, time_of[n] + timedelta(minutes=3))}
                for n in every[::step]
            ),
        )
    return key_of[-1]


def _insert(template, changes):
    """Copies of the template, each with its changes."""
    from django.db import connections

    connection, meta = connections["default"], template._meta
    fields = {f.attname: f for f in meta.concrete_fields if f is not meta.auto_field}
    usual = {n: f.get_db_prep_save(getattr(template, n), connection) for n, f in fields.items()}
    columns = ", ".join(connection.ops.quote_name(field.column) for field in fields.values())
    insert = f"INSERT INTO {meta.db_table} ({columns}) VALUES ({', '.join(['%s'] * len(fields))})"
    rows = (
        [*(usual | {n: fields[n].get_db_prep_save(v, connection) for n, v in own.items()}).values()]
        for own in changes
    )
    while batch := list(islice(rows, 5000)):
        connection.cursor().executemany(insert, batch)
