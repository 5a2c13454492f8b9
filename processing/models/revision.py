from django.conf import settings
from django.db import models
from django.utils import timezone

from processing.models.analysis import Verdict, Version
from processing.models.article import Article


class Action(models.TextChoices):
    DECIDE = "decide"
    DISMISS = "dismiss"  # in bulk
    ANALYSE = "analyse"  # by a model
    IMPORT = "import"
    CODE = "code"  # users' own
    RETURN = "return"
    SPLIT = "split"
    RESTORE = "restore"
    # These two change analyses by copying revisions, and by marking them as undone.
    INHERIT = "inherit"
    UNDO = "undo"


class Revision(Version):
    """An article's analysis as one step left it. The last that is not undone is in force."""

    article = models.ForeignKey(Article, models.CASCADE, related_name="revisions")
    verdict = models.CharField(max_length=12, choices=Verdict, blank=True)  # blank: no analysis
    step = models.UUIDField(db_index=True)  # shared by the revisions that are undone together
    action = models.CharField(max_length=10, choices=Action)
    made_by = models.CharField(max_length=150, blank=True)  # who acted, who may not be the author
    made_at = models.DateTimeField(default=timezone.now)
    undone_at = models.DateTimeField(null=True, blank=True)
    former_story = models.UUIDField(null=True, blank=True)  # before a split

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return f"{self.get_action_display()}: {self.article}"


class UndoEntry(models.Model):
    """A step that a reviewer took in the admin, as the Undo button offers it."""

    step = models.UUIDField(primary_key=True)
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, "+", db_index=False)
    description = models.TextField()
    url = models.TextField()  # where it was taken
    # What Undo offered on that page until then, so that each browser tab has its own stack.
    previous = models.UUIDField(null=True, blank=True)
    made_at = models.DateTimeField(default=timezone.now)

    class Meta:
        default_permissions = ()
        indexes = [models.Index(fields=["user", "made_at"], name="undo_entry_by_user")]

    def __str__(self) -> str:
        return self.description
