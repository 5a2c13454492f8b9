"""Takes scraped articles in: deduplicates, stores and announces them."""
