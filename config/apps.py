from typing import Any

from django.apps import AppConfig, apps
from django.contrib.admin.apps import SimpleAdminConfig
from django.db.models.signals import post_migrate

from config.backups import in_use


class GleaneryConfig(AppConfig):
    name = "config"
    default = True

    def ready(self) -> None:
        in_use.share()
        # The signal comes app by app, and by django-q2's turn all of our permissions exist.
        post_migrate.connect(_install, sender=apps.get_app_config("django_q"))


def _install(**kwargs: Any) -> None:
    from config.installation import install  # only `migrate` needs it

    install()


class BackOfficeConfig(SimpleAdminConfig):
    """The admin, whose pages load with the URLs, so that commands start without them."""

    default_site = "config.site.BackOffice"
