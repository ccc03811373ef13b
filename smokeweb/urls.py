from django.contrib import admin
from django.urls import include, path

from smokeweb.api import api

admin.site.site_header = admin.site.site_title = "smokeweb"

handler500 = "smokeweb.middleware.server_error"

urlpatterns = [
    path("", include("smokeweb.sites.urls")),
    path("", include("smokeweb.cameras.urls")),
    path("", include("smokeweb.alerts.urls")),
    path("", include("smokeweb.operations.urls")),
    path("", include("smokeweb.dashboard.urls")),
    path("api/v1/", api.urls),
    path("admin/", admin.site.urls),
]
