"""`start --demo`: a sample site, and settings that keep away from the real data."""
