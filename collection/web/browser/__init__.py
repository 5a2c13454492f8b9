"""Renders pages in Chromium, which has no network of its own: the web client answers for it."""
