"""What storing tells the layers above it, inside its transaction."""

from django.dispatch import Signal

# Sent with `articles`: new ones that joined a story which was stored earlier.
late_copies_stored = Signal()

# Sent with `article`, whose new text is no copy of the rest of its story.
copy_strayed = Signal()

# Sent with `topic`, while it still has its articles. For a large topic it is sent at each step.
topic_deleting = Signal()
