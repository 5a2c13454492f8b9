from django.apps import AppConfig


class CollectionConfig(AppConfig):
    name = "collection"

    def ready(self) -> None:
        from collection.monitoring import heartbeat, notifications  # noqa: F401  Connects the receivers.
        from collection.sources import relevant_papers, topic_keywords  # noqa: F401
