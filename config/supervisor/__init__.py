"""Runs a django-q2 cluster, and replaces it whenever one of its processes dies or hangs."""
