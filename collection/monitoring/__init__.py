"""How sources and workers are doing, and telling the editors."""
