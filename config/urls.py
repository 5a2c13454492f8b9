from django.contrib import admin
from django.urls import include, path, re_path
from django.views.generic import RedirectView

from config.admin_wiring import wire_up
from config.health import health

admin.autodiscover()
wire_up(admin.site)

urlpatterns = [
    path("", RedirectView.as_view(pattern_name="admin:index")),
    re_path(r"^health/?$", health, name="health"),
    path("admin/", admin.site.urls),
    path("api/", include("processing.api.urls")),
]
