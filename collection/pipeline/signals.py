"""What the pipeline tells the layers above it. Light, because every command loads it."""

from django.dispatch import Signal

run_finished = Signal()
