from django.contrib.auth.views import LogoutView
from django.urls import path

from smokeweb.sites import setup, views

urlpatterns = [
    path("login/", views.Login.as_view(), name="login"),
    path("logout/", LogoutView.as_view(), name="logout"),
    path("setup/<str:key>/", setup.setup, name="setup"),
    path("sites/new/", views.new_site, name="new-site"),
]
