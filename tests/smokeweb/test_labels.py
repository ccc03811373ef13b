import io
import zipfile
from datetime import timedelta

import pytest
from asgiref.sync import async_to_sync
from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from django.utils import timezone

import detector
from detector.evaluation.manifests import read_manifest
from detector.evaluation.metrics import evaluate
from detector.weights import shipped_version
from smokeweb.analysis.site_classifier import site_classifier
from smokeweb.analysis.tasks import analyse_uploads
from smokeweb.cameras import evidence
from smokeweb.events.models import Event, Label
from smokeweb.learning.trend import false_alarms_by_day
from smokeweb.learning.versions import teaching_labels
from tests.smokeweb.calls import call


def label(client, event, verdict, **more):
    return call(client, "put", f"/events/{event.pk}/label", verdict=verdict, **more)


def test_undo_brings_back_the_label_before(operator, admin, camera, alarm, site):
    event = alarm(camera)
    label(operator, event, "smoke")
    label(admin, event, "false_alarm", cause="fog")
    assert "False alarm (fog), by admin on" in operator.get(f"/events/{event.pk}/").text
    assert call(admin, "delete", f"/events/{event.pk}/label").json()["verdict"] == "smoke"
    [current] = operator.get(f"/api/v1/sites/{site.pk}/labels").json()["items"]
    assert (current["verdict"], current["created_by"]) == ("smoke", "operator")
    assert call(admin, "delete", f"/events/{event.pk}/label").json()["verdict"] is None
    assert call(admin, "delete", f"/events/{event.pk}/label").status_code == 409


def test_bulk_labelling_is_all_or_nothing(operator, camera, alarm, site):
    ids = [str(alarm(camera).pk) for _ in range(3)]
    path = f"/sites/{site.pk}/labels"
    assert call(operator, "post", path, verdict="smoke", events=[*ids, "0" * 32]).status_code == 404
    assert not Label.objects.exists()
    call(operator, "post", path, verdict="false_alarm", events=ids[:2])
    assert operator.get(f"/sites/{site.pk}/review/").text.count("data-event=") == 1
    assert (
        operator.get(f"/sites/{site.pk}/review/?verdict=false_alarm").text.count("data-event=") == 2
    )


def test_expected_smoke_offers_to_ignore_its_area(operator, camera, alarm, site):
    event = alarm(camera)
    assert "Ignore this area" not in operator.get(f"/sites/{site.pk}/").text
    label(operator, event, "expected")
    assert "Ignore this area" in operator.get(f"/sites/{site.pk}/").text


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"end_s": 1}, "must end after it starts"),
        ({"start_s": 7, "end_s": 9}, "starts after the 6 s"),
        ({"box": [0.5, 0, 0.2, 1]}, "The box is empty"),
        ({"box": [0, 0, 2, 1]}, "less than or equal to 1"),
    ],
)
def test_a_wrong_mark_of_missed_smoke_names_its_cause(
    operator, camera, alarm, clear_clip, change, cause
):
    recording = alarm(camera, clip=clear_clip).run.recording_id
    mark = {"start_s": 1, "end_s": 4, "box": [0, 0, 1, 1]} | change
    response = call(operator, "post", f"/recordings/{recording}/labels", **mark)
    assert (response.status_code, cause in response.text) == (422, True)


def test_analysing_again_keeps_labels_and_leaves_no_files(
    operator, analysed, smoke_clip, stored_files
):
    upload = analysed(smoke_clip)
    label(operator, before := Event.objects.select_related("run").get(), "expected")
    files = len(stored_files())
    call(operator, "post", f"/uploads/{upload.pk}/reanalyse?sensitivity=high")
    analyse_uploads()
    after = Event.objects.get()
    assert after.run.alarm_score < before.run.alarm_score
    assert (after.verdict, after.label.created_by) == ("expected", operator.user)
    assert len(stored_files()) == files


def test_the_export_is_a_manifest_that_evaluate_reads(
    operator, analysed, smoke_clip, clear_clip, camera, alarm, site, tmp_path
):
    analysed(smoke_clip)
    label(operator, Event.objects.get(), "smoke")
    label(operator, alarm(camera, clip=clear_clip), "false_alarm", cause="light")
    label(operator, alarm(camera), "false_alarm")

    async def gathered(response):
        return b"".join([part async for part in response.streaming_content])

    content = async_to_sync(gathered)(operator.get(f"/sites/{site.pk}/labelled-clips.zip"))
    zipfile.ZipFile(io.BytesIO(content)).extractall(tmp_path)
    rows = read_manifest(tmp_path / "clips.jsonl")
    scores = evaluate(rows, [detector.detect(row.file) for row in rows])
    assert [(clip.kind, clip.hit, clip.error) for clip in scores.clips] == [
        ("smoke", True, None),
        ("light", False, None),
    ]
    assert "No clip is stored" in (tmp_path / "left-out.txt").read_text()


def test_the_trend_counts_false_alarms_for_each_camera(operator, camera, add_camera, alarm, site):
    add_camera(name="Second")
    for verdict in "false_alarm", "false_alarm", "false_alarm", "smoke":
        label(operator, alarm(camera), verdict)
    call(operator, "post", f"/sites/{site.pk}/models/shipped/activate")
    *earlier, today = false_alarms_by_day(site, timezone.now())
    assert (today.rate, len(today.versions), {day.rate for day in earlier}) == (1.5, 1, {0})


def test_a_camera_counts_the_last_days_alarms_at_each_sensitivity(camera):
    camera.would_alarms.create(sensitivity="low", at=timezone.now() - timedelta(hours=25))
    for sensitivity in "high", "high", "normal":
        evidence.note(camera, sensitivity)
    assert dict(evidence.last_day(camera)) == {"low": 0, "normal": 1, "high": 2}


def test_labels_of_the_first_release_find_their_events(operator, camera, alarm):
    event, other = alarm(camera), alarm(camera)
    label(operator, event, "smoke")
    label(operator, event, "false_alarm")
    label(operator, other, "expected")
    executor = MigrationExecutor(connection)
    latest = executor.loader.graph.leaf_nodes()
    executor.migrate([(app, "0001_initial") for app in ("events", "cameras", "uploads")])
    MigrationExecutor(connection).migrate(latest)
    assert list(Label.objects.order_by("pk").values_list("event", "verdict", "is_current")) == [
        (event.pk, "smoke", False),
        (event.pk, "false_alarm", True),
        (other.pk, "expected", True),
    ]
    assert "False alarm, by operator" in operator.get(f"/events/{event.pk}/").text


def test_a_database_of_0_2_keeps_its_labels_and_its_model(operator, camera, alarm, site):
    label(operator, alarm(camera), "smoke")
    site.site_models.create(state="active", base_model=shipped_version("tuned"), classifier=b"own")
    executor = MigrationExecutor(connection)
    latest = executor.loader.graph.leaf_nodes()
    executor.migrate([("events", "0003_link_labels"), ("learning", "0001_initial")])
    MigrationExecutor(connection).migrate(latest)
    assert [own.verdict for own in teaching_labels(site.pk, "tuned")] == ["smoke"]
    assert site_classifier(site.pk, "tuned").content == b"own"
