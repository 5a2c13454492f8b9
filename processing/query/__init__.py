"""Which articles are meant, and in which order."""
