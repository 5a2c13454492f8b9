from django.apps import AppConfig, apps
from django.contrib.admin.apps import SimpleAdminConfig
from django.db.models.signals import post_migrate


class GleaneryConfig(AppConfig):
    name = "config"
    default = True

    def ready(self) -> None:
        from config.installation import install

        # The signal is sent only for apps that have models.
        post_migrate.connect(install, sender=apps.get_app_config("collection"))


class BackOfficeConfig(SimpleAdminConfig):
    """The admin, whose pages load with the URLs, so that commands start without them."""

    default_site = "config.site.BackOffice"
