from importlib import import_module

from django.apps import AppConfig
from django.conf import settings

# Importing these connects their receivers. Every command does so, which keeps them light.
_RECEIVERS = (
    "db.connecting",
    "ingest.handlers",
    "search.upkeep",
    "review.receivers",
    "ranking.receivers",
    "analysis.queue",
    "delivery.receivers",
)


class ProcessingConfig(AppConfig):
    name = "processing"

    def ready(self) -> None:
        from processing.ingest.own_receivers import load_receivers

        for module in _RECEIVERS:
            import_module(f"{self.name}.{module}")
        load_receivers(settings.GLEANERY_RECEIVERS)
