"""The editor's workbench."""
