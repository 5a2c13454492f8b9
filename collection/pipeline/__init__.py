"""A run, stage by stage. Start with `run`; all of it happens on the one thread that writes."""
