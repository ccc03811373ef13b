from django.contrib.auth import views as auth
from django.urls import path, reverse_lazy

from smokeweb.sites import account, members, setup, views

urlpatterns = [
    path("login/", views.Login.as_view(), name="login"),
    path("logout/", auth.LogoutView.as_view(), name="logout"),
    path("setup/<str:key>/", setup.setup, name="setup"),
    path("sites/new/", views.new_site, name="new-site"),
    path("sites/<int:site_id>/settings/", members.settings_page, name="site-settings"),
    path("sites/<int:site_id>/members/<int:member_id>/", members.change_member, name="member"),
    path("account/", account.account, name="account"),
    path(
        "password/",
        auth.PasswordChangeView.as_view(template_name="sites/password.html", success_url="/"),
        name="password",
    ),
    path("password/reset/", views.Reset.as_view(), name="password-reset"),
    path(
        "password/reset/<uidb64>/<token>/",
        auth.PasswordResetConfirmView.as_view(
            template_name="sites/password.html", success_url=reverse_lazy("login")
        ),
        name="password_reset_confirm",
    ),
]
