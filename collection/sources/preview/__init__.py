"""Looking at a source with a run's own scrapers, and storing nothing."""
