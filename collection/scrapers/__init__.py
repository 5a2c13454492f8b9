"""One scraper for each type of source. They make requests, and no queries."""
