"""Tells other programs of relevant stories and of issued briefings."""
