"""Reads blog indexes, and works out how to read an unknown one."""
