from django.apps import AppConfig
from django.conf import settings


class ProcessingConfig(AppConfig):
    name = "processing"

    def ready(self) -> None:
        from processing.analysis import queue  # noqa: F401
        from processing.delivery import receivers as _delivery  # noqa: F401
        from processing.ingest import handlers  # noqa: F401  Connects the receivers.
        from processing.ingest.own_receivers import load_receivers
        from processing.ranking import receivers as _ranking  # noqa: F401
        from processing.review import receivers as _review  # noqa: F401
        from processing.search import upkeep  # noqa: F401

        load_receivers(settings.GLEANERY_RECEIVERS)
