from django.urls import path

from smokeweb.cameras import views

urlpatterns = [
    path("sites/<int:site_id>/cameras/new/", views.new_camera, name="camera-new"),
    path("sites/<int:site_id>/cameras/import/", views.import_page, name="camera-import"),
    path("cameras/<int:camera_id>/edit/", views.edit_camera, name="camera-edit"),
]
