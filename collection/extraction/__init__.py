"""Bytes in, text out. Nothing here does I/O or imports Django: it runs in worker processes."""
