"""Hands articles on: exports, briefings, feeds and webhooks."""
