from datetime import timedelta

import pytest
from django.utils import timezone

from detector.svm import Svm
from detector.weights import shipped_version
from smokeweb.analysis import retraining, tasks
from smokeweb.analysis.site_classifier import site_classifier
from smokeweb.events.models import Event, Label, Run
from smokeweb.learning.models import Lesson, SiteModel
from smokeweb.learning.versions import LABELS_TO_RETRAIN
from smokeweb.sites.models import Site
from tests.smokeweb.calls import call


@pytest.fixture
def labelled(operator, analysed):
    def label(clip, verdict):
        upload = analysed(clip, sensitivity="high")
        events = Event.objects.filter(run__recording__upload=upload)
        assert events
        for event in events:
            call(operator, "put", f"/events/{event.pk}/label", verdict=verdict)
        return upload

    return label


@pytest.fixture
def retrain(operator, site):
    def run():
        model = call(operator, "post", f"/sites/{site.pk}/models").json()
        assert model["state"] == "training"
        tasks.retrain()
        return operator.get(f"/api/v1/models/{model['id']}").json()

    return run


@pytest.fixture
def quieted(labelled, false_alarm_clip, retrain):
    """An upload whose false alarm the site's own model has learnt."""
    upload = labelled(false_alarm_clip, "false_alarm")
    assert retrain()["state"] == "active"
    return upload


def events_after_another_analysis(client, upload):
    call(client, "post", f"/uploads/{upload.pk}/reanalyse")
    tasks.analyse_uploads()
    return list(Event.objects.filter(run__recording__upload=upload))


def test_one_label_quiets_its_false_alarm_at_its_own_site_alone(
    quieted, operator, site, analysed, smoke_clip
):
    model = SiteModel.objects.get()
    assert "It quiets 1 of 1 labelled false alarm. It loses no smoke" in model.report["summary"]
    assert events_after_another_analysis(operator, quieted) == []
    assert Label.objects.get().is_current
    analysed(smoke_clip)
    assert Event.objects.get().run.model == model.version
    assert Svm.from_bytes(bytes(model.classifier)).quieter
    assert site_classifier(Site.objects.create(name="Other", timezone="UTC").pk, "tuned") is None


def test_the_same_labels_give_the_same_model_and_the_second_is_no_gain(
    quieted, retrain, operator, site
):
    first = SiteModel.objects.get()
    assert "no better than the model in use" in retrain()["report"]["summary"]
    call(operator, "post", f"/sites/{site.pk}/models/shipped/activate")
    Lesson.objects.all().delete()
    assert retrain()["version"] == first.version
    assert call(operator, "post", f"/models/{first.pk}/activate").json()["state"] == "active"
    assert list(SiteModel.objects.values_list("state", flat=True)) == [
        "retired",
        "rejected",
        "active",
    ]


def test_without_labels_that_teach_nothing_changes(retrain, labelled, false_alarm_clip, site):
    assert "no event is labelled" in retrain()["report"]["summary"]
    labelled(false_alarm_clip, "expected")
    model = retrain()
    assert (model["state"], "no event is labelled" in model["report"]["summary"]) == (
        "rejected",
        True,
    )
    assert site_classifier(site.pk, "tuned") is None


def test_smoke_labels_alone_leave_the_model_as_it_is(retrain, labelled, smoke_clip, operator):
    labelled(smoke_clip, "smoke")
    model = retrain()
    assert (model["state"], "already agrees" in model["report"]["summary"]) == ("rejected", True)
    assert call(operator, "post", f"/models/{model['id']}/activate").status_code == 409


def test_real_smoke_labelled_as_a_false_alarm_is_rejected(retrain, labelled, corpus, site):
    labelled(corpus / "clips/yard-bonfire.mp4", "false_alarm")
    assert retrain()["state"] == "rejected"
    assert site_classifier(site.pk, "tuned") is None


def test_a_mark_of_missed_smoke_is_read_from_its_footage(retrain, operator, analysed, smoke_clip):
    recording = analysed(smoke_clip).recording
    mark = {"start_s": 6, "end_s": 12, "box": [0.3, 0, 0.7, 0.9]}
    label = call(operator, "post", f"/recordings/{recording.pk}/labels", **mark).json()
    assert "Missed smoke, 0:06" in operator.get(f"/uploads/{recording.upload_id}/").text
    assert "left out" not in retrain()["report"]["summary"]
    assert Lesson.objects.get().trace
    assert operator.get(f"/media/labels/{label['id']}/picture.jpg").content[:2] == b"\xff\xd8"


def test_two_retrainings_at_once_run_in_turn(operator, site, labelled, false_alarm_clip):
    labelled(false_alarm_clip, "false_alarm")

    def ask():
        return call(operator, "post", f"/sites/{site.pk}/models").json()["id"]

    assert ask() == ask()
    first = retraining.claim_next()
    assert (ask() != first.pk, retraining.claim_next()) == (True, None)
    retraining.retrain(first)
    tasks.retrain()
    assert list(SiteModel.objects.values_list("state", flat=True)) == ["rejected", "active"]


def test_a_retraining_that_keeps_dying_fails_and_leaves_the_model(quieted, operator, site):
    active = site_classifier(site.pk, "tuned")
    call(operator, "post", f"/sites/{site.pk}/models")
    for _ in range(retraining.MOST_ATTEMPTS):
        assert retraining.claim_next()
        SiteModel.objects.update(lease_until=timezone.now() - timedelta(seconds=1))
    tasks.retrain()
    latest = SiteModel.objects.first()
    assert (latest.state, "interrupted 3 times" in latest.report["summary"]) == ("failed", True)
    assert site_classifier(site.pk, "tuned") == active


def test_enough_new_labels_start_a_retraining(operator, site, camera, alarm):
    ids = [str(alarm(camera).pk) for _ in range(LABELS_TO_RETRAIN)]
    call(operator, "post", f"/sites/{site.pk}/labels", verdict="false_alarm", events=ids[1:])
    assert not SiteModel.objects.exists()
    call(operator, "post", f"/sites/{site.pk}/labels", verdict="false_alarm", events=ids[:1])
    tasks.retrain()
    assert "their footage is gone or too short: 10" in SiteModel.objects.get().report["summary"]


def test_after_a_release_the_site_runs_the_shipped_model_until_it_has_retrained(
    quieted, operator, site
):
    for model in SiteModel, Lesson, Run:
        model.objects.update(base_model="earlier")
    assert site_classifier(site.pk, "tuned") is None
    assert "trained for an earlier release" in operator.get(f"/sites/{site.pk}/models/").text
    tasks.reconcile()
    tasks.retrain()
    assert list(SiteModel.objects.values_list("state", flat=True)) == ["active", "retired"]
    lesson = Lesson.objects.get()
    assert (lesson.base_model, bool(lesson.trace)) == (shipped_version("tuned"), True)
    assert events_after_another_analysis(operator, quieted) == []


def test_missed_smoke_is_found_after_retraining(retrain, operator, analysed, corpus):
    upload = analysed(corpus / "clips/hpwren-towers-backlit-plume.mp4")
    assert not Event.objects.exists()
    mark = {"start_s": 0, "end_s": 24, "box": [0.16, 0.43, 0.64, 0.56]}
    call(operator, "post", f"/recordings/{upload.recording.pk}/labels", **mark)
    assert "It finds 1 of 1 labelled miss." in retrain()["report"]["summary"]
    assert "smoke" in [event.verdict for event in events_after_another_analysis(operator, upload)]
