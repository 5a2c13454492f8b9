from django.db import models
from django.db.models.functions import Lower

from processing.models.article import Article
from processing.models.topic import Topic

ALL_TOPICS = "all"


class Briefing(models.Model):
    """A scope's draft, or one of its issues. Written through `processing.delivery.briefings`."""

    scope = models.CharField(max_length=36)  # ALL_TOPICS, or a topic's id, which it outlives
    topic = models.ForeignKey(Topic, models.SET_NULL, null=True, related_name="+")
    number = models.PositiveIntegerField()
    since = models.DateField()  # no earlier decision enters any briefing of the scope
    title = models.CharField(max_length=200, blank=True)
    introduction = models.TextField(blank=True)
    # A draft's items are gathered anew each time. These hold what people did to them, by story.
    order = models.JSONField(default=list)
    set_aside = models.JSONField(default=dict)
    issued_at = models.DateTimeField("issued", null=True)
    issued_by = models.CharField("by", max_length=150, blank=True)
    item_count = models.PositiveIntegerField("items", default=0)
    document = models.JSONField(null=True)  # all that the issue says

    class Meta:
        default_permissions = ("view", "change")
        constraints = [models.UniqueConstraint(fields=["scope", "number"], name="briefing_number")]

    def __str__(self) -> str:
        return self.title or (f"{self.topic.name} briefing" if self.topic else "Briefing")


class BriefedArticle(models.Model):
    """An issue carried or dropped this article's story, so later ones of the scope leave it out."""

    article = models.ForeignKey(Article, models.CASCADE, related_name="+", db_index=False)
    scope = models.CharField(max_length=36)

    class Meta:
        default_permissions = ()
        constraints = [models.UniqueConstraint(fields=["article", "scope"], name="briefed_once")]

    def __str__(self) -> str:
        return str(self.article_id)


class Recipient(models.Model):
    """An address that a person asked an issue to be sent to."""

    class State(models.TextChoices):
        WAITING = "waiting"
        SENDING = "sending"
        SENT = "sent"
        FAILED = "failed", "Not sent"
        UNCONFIRMED = "unconfirmed"

    briefing = models.ForeignKey(Briefing, models.CASCADE, related_name="recipients")
    address = models.EmailField()
    state = models.CharField(max_length=11, choices=State, default=State.WAITING)
    cause = models.TextField(blank=True)
    attempts = models.PositiveSmallIntegerField(default=0)
    due_at = models.DateTimeField(null=True, db_index=True)  # when a worker should look at it
    sent_at = models.DateTimeField(null=True)

    class Meta:
        default_permissions = ()
        ordering = ["pk"]
        constraints = [
            models.UniqueConstraint("briefing", Lower("address"), name="one_email_to_an_address")
        ]

    def __str__(self) -> str:
        return self.address
