from django.urls import path

from smokeweb.operations import views

urlpatterns = [path("system/", views.system, name="system"), path("metrics", views.metrics)]
