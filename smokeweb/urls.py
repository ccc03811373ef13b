from django.contrib import admin
from django.urls import include, path

from smokeweb.api import api

admin.site.site_header = admin.site.site_title = "smokeweb"

urlpatterns = [
    path("", include("smokeweb.sites.urls")),
    path("", include("smokeweb.cameras.urls")),
    path("", include("smokeweb.dashboard.urls")),
    path("api/v1/", api.urls),
    path("admin/", admin.site.urls),
]
