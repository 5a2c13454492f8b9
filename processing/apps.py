from django.apps import AppConfig


class ProcessingConfig(AppConfig):
    name = "processing"
    verbose_name = "Articles"

    def ready(self) -> None:
        from processing import handlers  # noqa: F401  Connects the receivers.
        from processing.search import upkeep  # noqa: F401
