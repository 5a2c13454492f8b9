"""Turns what people marked relevant into numbered issues, for one topic or for all."""
