"""Brings articles in from JSON Lines or RIS. It makes no request."""
