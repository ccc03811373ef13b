from datetime import timedelta

import pytest
from django.utils import timezone

from smokeweb.events.models import Event
from smokeweb.operations.tasks import tidy
from smokeweb.uploads.models import Upload
from tests.smokeweb.calls import call


@pytest.fixture
def events(camera, alarm, clear_clip, operator):
    """An old one, an old one with a label, and one of today."""
    now = timezone.now()
    made = [alarm(camera, now - timedelta(days=days), clip=clear_clip) for days in (40, 41, 0)]
    call(operator, "put", f"/events/{made[1].pk}/label", verdict="false_alarm")
    return made


def test_by_default_nothing_is_deleted_while_there_is_room(events, stored_files, settings):
    settings.KEEP_FREE_BYTES, before = 0, stored_files()
    tidy()
    assert (Event.objects.count(), stored_files()) == (3, before)


def test_a_sites_limit_of_age_spares_what_has_a_label(
    events, admin, operator, site, analysed, clear_clip, stored_files, settings
):
    settings.KEEP_FREE_BYTES = 0
    _, marked = (analysed(clear_clip) for _ in range(2))
    mark = {"start_s": 0, "end_s": 2, "box": [0, 0, 1, 1]}
    call(operator, "post", f"/recordings/{marked.recording.pk}/labels", **mark)
    Upload.objects.update(created_at=timezone.now() - timedelta(days=40))
    admin.post(f"/sites/{site.pk}/settings/", {"name": "Yard", "timezone": "UTC", "keep_days": 30})
    tidy()
    assert (set(Event.objects.all()), Upload.objects.get()) == (set(events[1:]), marked)
    assert len(stored_files()) == 2 * 3 + marked.parts.count()


def test_a_short_disk_costs_old_clips_but_no_event_label_or_upload(
    events, analysed, clear_clip, settings, viewer
):
    upload = analysed(clear_clip)
    assert viewer.get(events[0].clip_url).status_code == 200
    settings.KEEP_FREE_BYTES = 10**18
    tidy()
    assert [viewer.get(event.clip_url).status_code for event in events] == [422, 200, 200]
    assert viewer.get(events[0].frame_url).content == b"frame"
    assert sum(part.file.size for part in upload.parts.all()) == clear_clip.stat().st_size
