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
    awaiting = models.BooleanField(default=True)  # the article's, so the queue reads a small index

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


class Ranker(models.Model):
    """What has been learned for a topic, or for the articles without one."""

    scope = models.UUIDField(primary_key=True)
    verdict_changes = models.BigIntegerField(default=0)  # counts up with every decision
    learned_changes = models.BigIntegerField(default=0)  # that count when it last learned
    learned_at = models.DateTimeField(null=True)
    interest = models.TextField(default="")  # the topic's own words at that time
    examples = models.PositiveIntegerField(default=0)  # how many articles it learned from
    scored_since = models.PositiveIntegerField(default=0)  # and how many it has met since
    model = models.BinaryField(null=True)  # none if there was nothing to learn from

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return f"Ranker of {self.scope}"


class RankingLease(models.Model):
    """The one row that keeps ranking to one worker at a time."""

    until = models.DateTimeField()

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return f"Until {self.until}"
