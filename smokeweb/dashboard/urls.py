from django.urls import path

from smokeweb.dashboard import alerts, media, player, review, site_models, uploads, wall
from smokeweb.dashboard.history.views import history, history_csv

urlpatterns = [
    path("", wall.overview, name="home"),
    path("sites/<int:site_id>/", wall.dashboard, name="dashboard"),
    path("cameras/<int:camera_id>/", wall.camera_page, name="camera"),
    path("events/<uuid:event_id>/", wall.event_page, name="event"),
    path("sites/<int:site_id>/history/", history, name="history"),
    path("sites/<int:site_id>/history.csv", history_csv, name="history-csv"),
    path("sites/<int:site_id>/alerts/", alerts.alert_list, name="alerts"),
    path("sites/<int:site_id>/review/", review.review, name="review"),
    path("labels/<int:label_id>/", review.label_page, name="label"),
    path("media/labels/<int:label_id>/picture.jpg", media.label_picture, name="label-picture"),
    path("sites/<int:site_id>/models/", site_models.model_list, name="models"),
    path(
        "sites/<int:site_id>/labelled-clips.zip", site_models.labelled_clips, name="labelled-clips"
    ),
    path("sites/<int:site_id>/uploads/", uploads.upload_list, name="uploads"),
    path("uploads/<int:upload_id>/", uploads.upload_result, name="upload"),
    path(
        "uploads/<int:upload_id>/result.csv", uploads.upload_export, {"suffix": "csv"}, "upload-csv"
    ),
    path(
        "uploads/<int:upload_id>/result.json",
        uploads.upload_export,
        {"suffix": "json"},
        "upload-json",
    ),
    path(
        "media/events/<uuid:event_id>/frame.jpg",
        media.event_picture,
        {"field": "frame"},
        "event-frame",
    ),
    path(
        "media/events/<uuid:event_id>/vci.jpg", media.event_picture, {"field": "vci"}, "event-vci"
    ),
    path("media/events/<uuid:event_id>/clip.mp4", media.event_clip, name="event-clip"),
    path("media/runs/<uuid:run_id>/segments/<int:number>.mp4", media.segment, name="segment"),
    path("media/runs/<uuid:run_id>/looks/<int:window>.json", player.looks, name="looks"),
    path("media/runs/<uuid:run_id>/timeline.json", player.timeline, name="timeline"),
]
