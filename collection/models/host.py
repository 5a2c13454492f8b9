from django.db import models


class Host(models.Model):
    """What every process must know before it contacts a host."""

    name = models.CharField(max_length=300, primary_key=True)
    paused_until = models.DateTimeField(null=True, db_index=True)
    next_request_at = models.DateTimeField(null=True)  # the first moment that no run has booked
    # For arXiv, whose pace counts all machines together: who is asking now, and when one may next.
    holder = models.UUIDField(null=True)
    free_at = models.DateTimeField(null=True)

    def __str__(self) -> str:
        return self.name
