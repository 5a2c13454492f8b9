from django.contrib import admin
from django.urls import include, path, re_path
from django.views.generic import RedirectView

from collection.api.articles import add_operations
from config.admin_wiring import wire_up
from config.health import health
from processing.api.articles import router
from processing.api.feeds import read_feed

admin.autodiscover()
wire_up(admin.site)
add_operations(router)

urlpatterns = [
    path("", RedirectView.as_view(pattern_name="admin:index")),
    re_path(r"^health/?$", health, name="health"),
    path("admin/", admin.site.urls),
    path("feeds/<slug:secret>.xml", read_feed, name="feed"),
    path("api/", include("processing.api.urls")),
]
