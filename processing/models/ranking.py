from uuid import UUID

from django.db import models

from processing.models.article import Article

# A scope is the id of a topic, or one of these.
WHOLE_QUEUE = UUID(int=0)  # an article has the best of its scores here
WITHOUT_TOPIC = UUID(int=1)


class Score(models.Model):
    """How likely an article is to be relevant. It stays as it was once the article is decided."""

    article = models.ForeignKey(Article, models.CASCADE, related_name="scores", db_index=False)
    scope = models.UUIDField()
    value = models.FloatField()  # higher is likelier; not a probability
    words = models.JSONField(default=list)  # the few that raised it most
    # Follows `Article.awaiting` within a minute, so that the queue reads a small index.
    awaiting = models.BooleanField(default=True)

    class Meta:
        default_permissions = ()
        constraints = [models.UniqueConstraint(fields=["article", "scope"], name="score_once")]
        indexes = [
            models.Index(fields=["scope", "-value", "article"], name="score_order"),
            models.Index(
                fields=["scope", "-value", "article"],
                condition=models.Q(awaiting=True),
                name="score_queue",
            ),
        ]

    def __str__(self) -> str:
        return f"{self.value} for {self.article_id}"


class WalkStep(models.Model):
    """The place that an article was given as someone paged through a ranked list."""

    walk = models.UUIDField()  # grows with time, which is how old walks are found
    position = models.PositiveIntegerField()
    article_id = models.UUIDField()

    class Meta:
        default_permissions = ()
        constraints = [
            models.UniqueConstraint(fields=["walk", "position"], name="walk_position_once"),
            models.UniqueConstraint(fields=["walk", "article_id"], name="walk_article_once"),
        ]

    def __str__(self) -> str:
        return f"{self.position} in {self.walk}"
