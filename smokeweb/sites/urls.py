from django.contrib.auth.views import LogoutView, PasswordChangeView
from django.urls import path

from smokeweb.sites import members, setup, views

urlpatterns = [
    path("login/", views.Login.as_view(), name="login"),
    path("logout/", LogoutView.as_view(), name="logout"),
    path("setup/<str:key>/", setup.setup, name="setup"),
    path("sites/new/", views.new_site, name="new-site"),
    path("sites/<int:site_id>/settings/", members.settings_page, name="site-settings"),
    path("sites/<int:site_id>/members/<int:member_id>/", members.change_member, name="member"),
    path(
        "password/",
        PasswordChangeView.as_view(template_name="sites/password.html", success_url="/"),
        name="password",
    ),
]
